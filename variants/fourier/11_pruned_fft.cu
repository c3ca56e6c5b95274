// cuFFT transforms the whole fine grid three times over, and a fourth kernel throws most of it
// away. Here each of three passes keeps and corrects only the wanted frequencies, so the next has
// fewer lines, and the last writes the sums. The FFT of one line is in parts/nufft/line_fft.hpp.
// Watch: DRAM bytes.
#include <cuda_pipeline_primitives.h>

#include <algorithm>
#include <memory>

#include "variants/fourier/parts/nufft/axis_fft.cuh"
#include "variants/fourier/parts/nufft/bins.hpp"
#include "variants/fourier/parts/nufft/stages.cuh"

namespace fourier {
namespace {

/// The lines that a block takes. Along x these are the rows that the grid stores together, which
/// lets the pass untile them in place. Along y and z they fill a cache line.
template <bool kAlongX>
constexpr int kLinesPerBlock = kAlongX ? kBinSide : 16;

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
__global__ void __launch_bounds__(kLinesPerBlock<kAlongX>* kMaxRadix, kAlongX ? 4 : 2)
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
  const int line = block / parts * kLinesPerBlock<kAlongX> + member;
  const Strided<Complex<float>> exchange{exchanges + member * (kAlongX ? fft.exchange_size() : 1),
                                         kAlongX ? 1 : kLinesPerBlock<kAlongX>};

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
  return sizeof(Complex<float>) * kLinesPerBlock<kAlongX> * fft.exchange_size();
}

std::size_t room_for_exchanges(const ladder::Card& card) {
  return card.shared_bytes_per_block - sizeof(Corrections);
}

template <bool kAlongX>
void launch_pass(const AxisFft& axis, Pass pass, Chain chain) {
  const LineFft& fft = pass.whole = axis.line();
  for (int part = 0; part < fft.parts; ++part) pass.parts[part] = fft.part(part);
  pass.corrections = axis.corrections();
  const int threads = fft.radices.second, lines_per_block = kLinesPerBlock<kAlongX>;
  const dim3 block = kAlongX ? dim3(threads, lines_per_block) : dim3(lines_per_block, threads);
  chain.launch(fft.parts > 1 ? transform_lines<kAlongX, true> : transform_lines<kAlongX, false>,
               fft.parts * blocks_for(pass.lines, lines_per_block), block,
               exchange_bytes<kAlongX>(fft), pass);
}

class PrunedFft {
 public:
  /// It needs an AxisFft for each axis, and counts cells in 32 bits.
  static bool serves(const Plan& plan, const ladder::Card& card) {
    const auto is_served = [&](int length) { return AxisFft::serves(length, card); };
    return volume(plan.fine) <= INT32_MAX && std::ranges::all_of(plan.fine.values, is_served);
  }

  PrunedFft(const Plan& plan, double gain, const ladder::Card& card)
      : plan_(plan), axes_{{{plan, 0, gain, card}, {plan, 1, gain, card}, {plan, 2, gain, card}}} {
    if (axes_[0].line().parts > 1 || axes_[1].line().parts > 1) {
      spare_ = DeviceBuffer<Complex<float>>(volume(plan.fine));
    }
  }

  /// The passes work in place, as far as they can.
  void enqueue(Complex<float>* cells, Complex<float>* sums, const float* scale, Chain chain) const {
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
    launch_pass<false>(axes_[1],
                       {grid[0] * fine[2], grid[0], {after_x, plane, row}, {after_y, plane, row}},
                       chain);
    launch_pass<false>(
        axes_[2],
        {grid[0] * grid[1], grid[0], {after_y, row, plane}, result, scale, axes_[0].line()}, chain);
  }

 private:
  Plan plan_;
  Triple<AxisFft> axes_;
  /// A second fine grid, for the passes that are in parts.
  DeviceBuffer<Complex<float>> spare_;
};

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(shapes, setup, {.sort = direct_sort, .spread = gather, .fft = pruned_fft});
}

const AddVariant variant({.name = "pruned_fft",
                          .parent = "tensor_gather",
                          .change = "FFT passes keep only the wanted frequencies",
                          .techniques = {"coalesced", "on_chip"},
                          .contender = true,
                          .cost = exact_cost,
                          .sources = with_pipeline({"09_tensor_scatter.cu",
                                                    "10_tensor_gather.cu"})},
                         prepare);

}  // namespace

Fft pruned_fft(const Plan& plan, double gain, const ladder::Card& card) {
  if (!PrunedFft::serves(plan, card)) return library_fft(plan, gain, card);
  const auto fft = std::make_shared<PrunedFft>(plan, gain, card);
  return {.tiled = true, .enqueue = std::bind_front(&PrunedFft::enqueue, fft)};
}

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

}  // namespace fourier
