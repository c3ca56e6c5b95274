// `separable` still takes a term for each atom and k. The non-uniform FFT (NUFFT; see
// parts/nufft/window.hpp) takes some hundreds for each atom and one FFT. Here a warp adds an atom's
// window to the fine grid with atomics, all in double, which serves any tolerance. Watch:
// instructions executed.
#include "variants/fourier/parts/nufft/library_fft.cuh"
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

constexpr int kWarps = kBlock / kWarpSize;

/// One cell of an atom's window along one axis.
struct Tap {
  double value;
  int cell;
};

__global__ void __launch_bounds__(kBlock)
    spread_with_atomics(Args args, Plan plan, Complex<double>* cells) {
  __shared__ Tap all_taps[kWarps][kAxes][kMaxWidth];
  const std::int64_t atom = thread_index() / kWarpSize;
  if (atom >= args.atoms) return;
  const int lane = threadIdx.x % kWarpSize, width = plan.width();
  auto& taps = all_taps[threadIdx.x / kWarpSize];

  const Phases phases = args.phases(atom);
  for (int axis = 0; axis < kAxes && lane < width; ++axis) {
    const Span span = plan.span(phases, axis);
    taps[axis][lane] = {plan.windows[axis](lane - span.offset),
                        wrap(span.first + lane, plan.fine[axis])};
  }
  __syncwarp();

  // Lanes take the real and imaginary parts along x in turn, so that a row's atomics coalesce.
  const int x = lane / 2;
  if (x >= width) return;
  const Complex<double> term = args.term<double>(atom, plan.centre()) * taps[0][x].value;
  const double part = lane % 2 == 0 ? term.re : term.im;
  for (int z = 0; z < width; ++z) {
    for (int y = 0; y < width; ++y) {
      const Index at{taps[0][x].cell, taps[1][y].cell, taps[2][z].cell};
      Complex<double>& cell = cells[flatten(at, plan.fine)];
      atomicAdd(lane % 2 == 0 ? &cell.re : &cell.im, part * taps[1][y].value * taps[2][z].value);
    }
  }
}

const AddVariant variant({.name = "nufft_atomics",
                          .parent = "separable",
                          .change = "spread with atomics, then cuFFT, in double",
                          .contender = true,
                          .cost = exact_cost,
                          .sources = {"parts/device.cuh", "parts/nufft/library_fft.cu",
                                      "parts/nufft/plan.cpp", "parts/nufft/window.hpp"}},
                         nufft_atomics);

}  // namespace

Launcher nufft_atomics(const Args& shapes, const ladder::Setup& setup) {
  const Plan plan = exact_plan(shapes);
  const std::int64_t size = volume(plan.fine);
  require_room(shapes, setup.card, static_cast<double>(size) * sizeof(Complex<double>));
  const unsigned blocks = blocks_for(shapes.atoms, kWarps);
  return [=, cells = DeviceBuffer<Complex<double>>(size), fft = LibraryFft<double>(plan)](
             const Args& args, Stream stream) {
    clear(cells, stream);
    spread_with_atomics<<<blocks, kBlock, 0, stream>>>(args, plan, cells.data());
    fft.enqueue(cells.data(), args.sums, nullptr, stream);
  };
}

}  // namespace fourier
