// cpu_serial's passes overlap, so cores cannot share them out. Summing by output removes the
// overlap: each core takes runs of outputs and keeps their sums in vector registers.
#include <omp.h>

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

double cpu_seconds(const Args& shapes) {
  constexpr double kSecondsPerProduct = 0.2e-9, kSecondsPerValue = 2e-9;
  const double values = 1.0 * shapes.C * shapes.length + 1.0 * shapes.sources * shapes.D;
  return (kSecondsPerProduct * shapes.products() + kSecondsPerValue * values) /
         omp_get_max_threads();
}

}  // namespace overlap_add
