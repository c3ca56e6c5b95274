#include <cuda_pipeline_primitives.h>

#include "variants/fourier/nufft/bins.hpp"
#include "variants/fourier/nufft/pruned_fft.cuh"

namespace fourier {
namespace {

/// The lines that a block takes. Along x these are the rows that the grid stores together, which
/// lets the pass untile them in place. Along y and z they fill a cache line.
template <bool kAlongX>
constexpr int kBundle = kAlongX ? kBinSide : 16;

/// Where the lines of a pass lie: in rows of `across`, each row's lines starting side by side.
struct Layout {
  Complex<float>* data;
  int row_stride;
  int value_stride;

  __device__ Complex<float>* start(int line, int across) const {
    return data + line / across * row_stride + line % across;
  }
};

struct Pass {
  LineFft fft;
  int lines;
  int across;
  Layout in;
  Layout out;
  /// For each frequency kept.
  const float* corrections;
  /// In device memory, or null.
  const float* scale;
};

using Corrections = float[kMaxRadix * kMaxRadix];

struct TiledRow {
  const Complex<float>* start;

  __device__ Complex<float> operator[](int x) const { return start[FineGrid::tiled_offset(x)]; }
};

/// Neighbouring threads touch neighbouring memory: the same line along x, and else the next line.
template <bool kAlongX>
__global__ void __launch_bounds__(kBundle<kAlongX>* kMaxRadix, kAlongX ? 4 : 2)
    transform_lines(const __grid_constant__ Pass pass) {
  extern __shared__ Complex<float> exchanges[];
  __shared__ Corrections corrections;
  const LineFft& fft = pass.fft;
  const int member = kAlongX ? threadIdx.y : threadIdx.x;
  const int thread = kAlongX ? threadIdx.x : threadIdx.y;
  // The first pass runs backward, and so each of the first two starts on what is still in L2.
  const int bundle = kAlongX ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  const int line = bundle * kBundle<kAlongX> + member;
  const Strided<Complex<float>> exchange{exchanges + member * (kAlongX ? fft.exchange_size() : 1),
                                         kAlongX ? 1 : kBundle<kAlongX>};

  // Asynchronously, so that this trip to memory overlaps that of the values.
  for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < fft.kept; i += blockDim.x * blockDim.y) {
    __pipeline_memcpy_async(&corrections[i], &pass.corrections[i], sizeof(float));
  }
  __pipeline_commit();
  await_previous_kernel();
  const float scale = pass.scale != nullptr ? *pass.scale : 1;

  if constexpr (kAlongX) {
    const TiledRow row{pass.in.data + FineGrid::tiled_start(line, fft.length())};
    fft.first_round(thread, row, exchange);
  } else if (line < pass.lines) {
    const Strided<Complex<float>> in{pass.in.start(line, pass.across), pass.in.value_stride};
    fft.first_round(thread, in, exchange);
  }
  __pipeline_wait_prior(0);
  __syncthreads();
  if (line >= pass.lines) return;
  const Strided<Complex<float>> out{pass.out.start(line, kAlongX ? 1 : pass.across),
                                    kAlongX ? 1 : pass.out.value_stride};
  fft.second_round(thread, exchange, out, corrections, scale);
}

template <bool kAlongX>
std::size_t exchange_bytes(const LineFft& fft) {
  return sizeof(Complex<float>) * kBundle<kAlongX> * fft.exchange_size();
}

std::size_t room_for_exchanges(const ladder::Card& card) {
  return card.shared_bytes_per_block - sizeof(Corrections);
}

template <bool kAlongX>
void launch_pass(const Pass& pass, Chain chain) {
  const int threads = pass.fft.radices.second, bundle = kBundle<kAlongX>;
  const dim3 block = kAlongX ? dim3(threads, bundle) : dim3(bundle, threads);
  chain.launch(transform_lines<kAlongX>, blocks_for(pass.lines, bundle), block,
               exchange_bytes<kAlongX>(pass.fft), pass);
}

}  // namespace

bool PrunedFft::serves(const Plan& plan, const ladder::Card& card) {
  return std::ranges::all_of(plan.fine.values, [&](int length) {
    const std::optional<Radices> radices = split_length(length);
    return radices && exchange_bytes<false>({*radices}) <= room_for_exchanges(card);
  });
}

PrunedFft::PrunedFft(const Plan& plan, double gain, const ladder::Card& card) : plan_(plan) {
  for (int axis = 0; axis < kAxes; ++axis) {
    const Radices radices = split_length(plan.fine[axis]).value();
    const std::vector<double> factors = corrections(plan, axis, gain);
    twiddles_[axis] = DeviceBuffer<Complex<float>>(make_twiddles(radices));
    corrections_[axis] = DeviceBuffer<float>(std::vector<float>(factors.begin(), factors.end()));
    lines_[axis] = {radices, plan.grid[axis], twiddles_[axis].data()};
  }
  check(cudaFuncSetAttribute(transform_lines<false>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(room_for_exchanges(card))));
}

void PrunedFft::enqueue(Complex<float>* cells, Complex<float>* sums, const float* scale,
                        Chain chain) const {
  const Index &grid = plan_.grid, &fine = plan_.fine;
  const int row = fine[0], plane = fine[0] * fine[1];
  const Layout along_x{cells, row, 1}, along_y{cells, plane, row}, along_z{cells, row, plane};
  const Layout result{sums, grid[0], grid[0] * grid[1]};
  launch_pass<true>({lines_[0], fine[1] * fine[2], 1, along_x, along_x, corrections_[0].data()},
                    chain);
  launch_pass<false>(
      {lines_[1], grid[0] * fine[2], grid[0], along_y, along_y, corrections_[1].data()}, chain);
  launch_pass<false>(
      {lines_[2], grid[0] * grid[1], grid[0], along_z, result, corrections_[2].data(), scale},
      chain);
}

}  // namespace fourier
