#include <cuda_pipeline_primitives.h>

#include "ladder/kernel_tools.cuh"
#include "variants/fourier/parts/nufft/bins.hpp"
#include "variants/fourier/parts/nufft/pruned_fft.cuh"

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

  __device__ Complex<float>* start(int row, int column) const {
    return data + row * row_stride + column;
  }
};

struct Pass {
  int lines;
  int across;
  Layout in;
  Layout out;
  /// In device memory, or null.
  const float* scale;
  /// The last pass reads its columns where the parts of the first one left them.
  LineFft columns;
  LineFft whole;
  LineFft parts[kMaxParts];
  /// For each frequency kept.
  const float* corrections;
};

using Corrections = float[kMaxRadix * kMaxRadix];

struct TiledRow {
  const Complex<float>* start;

  __device__ Complex<float> operator[](int x) const { return start[FineGrid::tiled_offset(x)]; }
};

/// Neighbouring threads touch neighbouring memory: the same line along x, and else the next line.
template <bool kAlongX, bool kInParts>
__global__ void __launch_bounds__(kBundle<kAlongX>* kMaxRadix, kAlongX ? 4 : 2)
    transform_lines(const __grid_constant__ Pass pass) {
  extern __shared__ Complex<float> exchanges[];
  __shared__ Corrections corrections;
  // The first pass runs backward, and so each of the first two starts on what is still in L2.
  const int block = kAlongX ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  // A line's parts run together, so only one of them reads it from DRAM.
  const int parts = kInParts ? pass.whole.parts : 1, part = block % parts;
  const LineFft& fft = pass.parts[part];
  const int member = kAlongX ? threadIdx.y : threadIdx.x;
  const int thread = kAlongX ? threadIdx.x : threadIdx.y;
  const int line = block / parts * kBundle<kAlongX> + member;
  const Strided<Complex<float>> exchange{exchanges + member * (kAlongX ? fft.exchange_size() : 1),
                                         kAlongX ? 1 : kBundle<kAlongX>};

  // Asynchronously, so that this trip to memory overlaps that of the values.
  for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < fft.kept; i += blockDim.x * blockDim.y) {
    __pipeline_memcpy_async(&corrections[i], &pass.corrections[part + i * parts], sizeof(float));
  }
  __pipeline_commit();
  await_previous_kernel();
  const float scale = pass.scale != nullptr ? *pass.scale : 1;

  if constexpr (kAlongX) {
    const TiledRow in{pass.in.data + FineGrid::tiled_start(line, parts * fft.length())};
    fft.first_round<kInParts>(thread, in, exchange);
  } else if (line < pass.lines) {
    int column = line % pass.across;
    if (pass.columns.parts > 1) column = pass.columns.place_of(column);
    const Strided<Complex<float>> in{pass.in.start(line / pass.across, column),
                                     pass.in.value_stride};
    fft.first_round<kInParts>(thread, in, exchange);
  }
  __pipeline_wait_prior(0);
  __syncthreads();
  if (line >= pass.lines) return;
  if constexpr (kAlongX) {
    // Parts that wrote their frequencies in order would share every sector.
    Complex<float>* const out = pass.out.start(line, kInParts ? pass.whole.place_of(part) : 0);
    fft.second_round(thread, exchange, {out, 1}, corrections, scale);
  } else {
    const int stride = pass.out.value_stride;
    Complex<float>* const out = pass.out.start(line / pass.across, line % pass.across);
    fft.second_round(thread, exchange, {out + part * stride, parts * stride}, corrections, scale);
  }
}

template <bool kAlongX>
std::size_t exchange_bytes(const LineFft& fft) {
  return sizeof(Complex<float>) * kBundle<kAlongX> * fft.exchange_size();
}

std::size_t room_for_exchanges(const ladder::Card& card) {
  return card.shared_bytes_per_block - sizeof(Corrections);
}

template <bool kAlongX>
void launch_pass(const AxisFft& axis, Pass pass, Chain chain) {
  const LineFft& fft = pass.whole = axis.line();
  for (int part = 0; part < fft.parts; ++part) pass.parts[part] = fft.part(part);
  pass.corrections = axis.corrections();
  const int threads = fft.radices.second, bundle = kBundle<kAlongX>;
  const dim3 block = kAlongX ? dim3(threads, bundle) : dim3(bundle, threads);
  chain.launch(fft.parts > 1 ? transform_lines<kAlongX, true> : transform_lines<kAlongX, false>,
               fft.parts * blocks_for(pass.lines, bundle), block, exchange_bytes<kAlongX>(fft),
               pass);
}

}  // namespace

bool AxisFft::serves(int length, const ladder::Card& card) {
  const std::optional<LineShape> shape = shape_line(length);
  return shape && exchange_bytes<false>({shape->radices}) <= room_for_exchanges(card);
}

AxisFft::AxisFft(const Plan& plan, int axis, double gain, const ladder::Card& card) {
  const auto [radices, parts] = shape_line(plan.fine[axis]).value();
  const std::vector<double> factors = fourier::corrections(plan, axis, gain);
  corrections_ = DeviceBuffer<float>(std::vector<float>(factors.begin(), factors.end()));
  twiddles_ = DeviceBuffer<Complex<float>>(make_twiddles(radices));
  line_ = {radices, plan.grid[axis], twiddles_.data(), parts};
  shifts_ = DeviceBuffer<Complex<float>>(make_shifts(line_));
  line_.shifts = shifts_.data();
  for (const auto kernel : {transform_lines<false, false>, transform_lines<false, true>}) {
    ladder::allow_shared_bytes(kernel, room_for_exchanges(card));
  }
}

void AxisFft::enqueue_alone(Complex<float>* planes, Complex<float>* sums, const Index& grid,
                            int axis, Stream stream) const {
  Index unit{};
  unit[axis] = 1;
  const auto stride = static_cast<int>(flatten(unit, grid));
  const auto lines = static_cast<int>(volume(grid) / grid[axis]);
  launch_pass<false>(*this,
                     {lines, stride, {planes, stride, lines}, {sums, stride * grid[axis], stride}},
                     {stream, false});
}

bool PrunedFft::serves(const Plan& plan, const ladder::Card& card) {
  const auto is_served = [&](int length) { return AxisFft::serves(length, card); };
  return volume(plan.fine) <= INT32_MAX && std::ranges::all_of(plan.fine.values, is_served);
}

PrunedFft::PrunedFft(const Plan& plan, double gain, const ladder::Card& card)
    : plan_(plan), axes_{{{plan, 0, gain, card}, {plan, 1, gain, card}, {plan, 2, gain, card}}} {
  if (axes_[0].line().parts > 1 || axes_[1].line().parts > 1) {
    spare_ = DeviceBuffer<Complex<float>>(volume(plan.fine));
  }
}

void PrunedFft::enqueue(Complex<float>* cells, Complex<float>* sums, const float* scale,
                        Chain chain) const {
  const Index &grid = plan_.grid, &fine = plan_.fine;
  const int row = fine[0], plane = fine[0] * fine[1];
  // A part cannot write over the line that the others are reading.
  const auto output_of = [&](int axis, Complex<float>* input) {
    return axes_[axis].line().parts == 1 ? input : input == cells ? spare_.data() : cells;
  };
  Complex<float>* const after_x = output_of(0, cells);
  Complex<float>* const after_y = output_of(1, after_x);
  const Layout result{sums, grid[0], grid[0] * grid[1]};
  launch_pass<true>(axes_[0], {fine[1] * fine[2], 1, {cells, row, 1}, {after_x, row, 1}}, chain);
  launch_pass<false>(
      axes_[1], {grid[0] * fine[2], grid[0], {after_x, plane, row}, {after_y, plane, row}}, chain);
  launch_pass<false>(
      axes_[2], {grid[0] * grid[1], grid[0], {after_y, row, plane}, result, scale, axes_[0].line()},
      chain);
}

}  // namespace fourier
