// The direct sum takes a term for each atom and k. The non-uniform FFT takes a few hundred for each
// atom and one FFT; this is that algorithm in double precision, on all cores.
#include "variants/fourier/parts/nufft/on_cpu.hpp"
#include "variants/fourier/parts/solvers.hpp"

namespace fourier {
namespace {

const AddVariant variant({.name = "cpu_threads",
                          .parent = "cpu_serial",
                          .change = "a non-uniform FFT on all cores",
                          .place = ladder::Place::cpu,
                          .cost = exact_cost,
                          .sources = {"parts/nufft/binning.hpp", "parts/nufft/on_cpu.cpp",
                                      "parts/nufft/plan.cpp", "parts/nufft/spread_on_cpu.cpp",
                                      "parts/nufft/window.hpp", "parts/nufft/window_series.hpp"}},
                         cpu_threads);

}  // namespace

Launcher cpu_threads(const Args& shapes, const ladder::Setup&) {
  return [nufft = CpuNufft(shapes)](const Args& args, Stream) { nufft.transform(args, args.sums); };
}

// Even the smallest transform takes longer than a round trip to the card.
double cpu_seconds(const Args&) { return INFINITY; }

}  // namespace fourier
