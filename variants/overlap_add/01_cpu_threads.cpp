// cpu_serial's passes overlap, so cores cannot share them out. Summing by output removes the
// overlap: each core takes runs of outputs and keeps their sums in vector registers.
#include "variants/overlap_add/parts/cpu_filter.hpp"
#include "variants/overlap_add/parts/solvers.hpp"

namespace overlap_add {
namespace {

const AddVariant variant({.name = "cpu_threads",
                          .parent = "cpu_serial",
                          .change = "all cores gather, with vector instructions",
                          .place = ladder::Place::cpu,
                          .sources = {"parts/cpu_filter.hpp"}},
                         cpu_threads);

}  // namespace

Launcher cpu_threads(const Args& shapes, const ladder::Setup&) {
  return [filter = CpuFilter<float>(shapes)](const Args& args, Stream) mutable {
    filter.run(args, args.x);
  };
}

}  // namespace overlap_add
