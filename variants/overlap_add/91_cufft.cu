// Overlap-save the library way: cut segments, cuFFT, products, cuFFT, crop, replayed as a graph.
// The segments go in passes, which can be small enough for their spectra to stay in L2.
#include <bit>

#include "ladder/graph.cuh"
#include "variants/overlap_add/parts/library_spectra.cuh"

namespace overlap_add {
namespace {

/// A thread multiplies one frequency of a group over this many segments.
constexpr int kSegments = 4;
/// A block's warps, by groups and by segments, so that L1 serves most of their loads.
constexpr int kWarpsAcross = 2;
constexpr int kWarpsAlong = kBlock / kWarpSize / kWarpsAcross;
constexpr int kBlockSegments = kWarpsAlong * kSegments;

struct Layout {
  /// A power of two.
  int points;
  int overlap;
  /// The segments of one pass.
  int batch;
  int passes;

  __host__ __device__ std::int64_t first_frame(std::int64_t segment) const {
    return segment * (points - overlap) - overlap;
  }
};

/// `inputs` is [segment][source][point].
__global__ void cut_segments(Args args, Layout layout, std::int64_t first, Complex* inputs) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x;
  const std::int64_t d = layout.first_frame(first + blockIdx.y) + point;
  Complex* to = inputs + std::int64_t{blockIdx.y} * args.sources * layout.points + point;
  for (int a = 0; a < args.A; ++a) {
#pragma unroll 4
    for (int b = 0; b < args.B; ++b, to += layout.points) *to = args.signal(a, b).or_zero(d);
  }
}

/// `filters` is [source][branch][point] and `outputs` [segment][branch][point].
__global__ void __launch_bounds__(kBlock, 2)
    multiply(Sizes sizes, Layout layout, const Complex* __restrict__ filters,
             const Complex* __restrict__ inputs, Complex* __restrict__ outputs) {
  const int warp = threadIdx.x / kWarpSize, points = layout.points;
  const int point = blockIdx.x * kWarpSize + threadIdx.x % kWarpSize;
  const int branch = (blockIdx.y * kWarpsAcross + warp % kWarpsAcross) * kGroup;
  const int segment = blockIdx.z * kBlockSegments + warp / kWarpsAcross * kSegments;
  if (branch >= sizes.branches || segment >= layout.batch) return;

  const int next_input = sizes.sources * points, next_branches = sizes.branches * points;
  inputs += segment * next_input + point;
  filters += branch * points + point;
  Complex sums[kSegments][kGroup] = {};
#pragma unroll 2
  for (int source = 0; source < sizes.sources; ++source) {
    for (int member = 0; member < kGroup; ++member) {
      for (int i = 0; i < kSegments; ++i) {
        sums[i][member].add_product(filters[member * points], inputs[i * next_input]);
      }
    }
    inputs += points;
    filters += next_branches;
  }
  outputs += segment * next_branches + branch * points + point;
  for (int i = 0; i < kSegments; ++i) {
    for (int member = 0; member < kGroup; ++member) {
      if (branch + member < sizes.branches)
        outputs[i * next_branches + member * points] = sums[i][member];
    }
  }
}

constexpr int kCropped = 4;

__global__ void crop(Args args, Layout layout, std::int64_t first, const Complex* outputs) {
  const int size = layout.points * args.hop, c = blockIdx.y;
  const Complex* from = outputs + (blockIdx.z * args.C + c) * size;
  const std::int64_t start = layout.first_frame(first + blockIdx.z) * args.hop;
  const int end = min(std::int64_t{size}, args.length - start);
  const int at = layout.overlap * args.hop + blockIdx.x * kCropped * kBlock + threadIdx.x;
  const unsigned hop = args.hop;
  float2 values[kCropped];
  for (int i = 0; i < kCropped; ++i) {
    const unsigned position = min(at + i * kBlock, size - 1);
    values[i] =
        reinterpret_cast<const float2*>(from)[position % hop * layout.points + position / hop];
  }
  auto* to = reinterpret_cast<float2*>(args.x + c * args.length + start + at);
  for (int i = 0; i < kCropped; ++i) {
    if (at + i * kBlock < end) __stcs(to + i * kBlock, values[i]);
  }
}

class OverlapSave {
 public:
  OverlapSave(const Args& shapes, const Layout& layout)
      : layout_(layout),
        filters_(spectra_by_cufft(shapes, layout.points)),
        inputs_(room_for(shapes.sources)),
        outputs_(room_for(shapes.branches)),
        forward_({layout.points}, CUFFT_C2C, layout.batch * shapes.sources),
        inverse_({layout.points}, CUFFT_C2C, layout.batch * shapes.branches) {
    check(cudaMemset(inputs_.data(), 0, inputs_.bytes()));
    check(cudaStreamSynchronize(nullptr));
  }

  void operator()(const Args& args, Stream stream) {
    graph_.launch({args.z, args.x}, stream, [&](Stream recorded) {
      for (std::int64_t pass = 0; pass < layout_.passes; ++pass) {
        enqueue(args, pass * layout_.batch, recorded);
      }
    });
  }

 private:
  std::int64_t room_for(std::int64_t signals) const {
    return ceil_div(layout_.batch, kSegments) * kSegments * signals * layout_.points;
  }

  void enqueue(const Args& args, std::int64_t first, Stream stream) const {
    const int points = layout_.points, batch = layout_.batch;
    cut_segments<<<dim3(points / kBlock, batch), kBlock, 0, stream>>>(args, layout_, first,
                                                                      inputs_.data());
    transform(forward_, inputs_, CUFFT_FORWARD, stream);
    const dim3 tiles(points / kWarpSize, blocks_for(count_groups(args), kWarpsAcross),
                     blocks_for(batch, kBlockSegments));
    multiply<<<tiles, kBlock, 0, stream>>>(args, layout_, filters_.data(), inputs_.data(),
                                           outputs_.data());
    transform(inverse_, outputs_, CUFFT_INVERSE, stream);
    const dim3 pieces(blocks_for((points - layout_.overlap) * args.hop, kCropped * kBlock), args.C,
                      batch);
    crop<<<pieces, kBlock, 0, stream>>>(args, layout_, first, outputs_.data());
  }

  Layout layout_;
  DeviceBuffer<Complex> filters_, inputs_, outputs_;
  ladder::FftPlan forward_, inverse_;
  ladder::Graph graph_;
};

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  constexpr int kMaxGridSide = 65535;
  const std::int64_t points = std::bit_ceil<std::uint64_t>(
      std::max(setup.knobs.integer("points"), setup.knobs.integer("span") * shapes.delays));
  const double segment_size = 1.0 * points * std::max(shapes.branches, shapes.sources);
  if (shapes.branches > kMaxGridSide || segment_size * kBlockSegments > INT32_MAX) {
    throw ladder::Unsupported(
        "its grids and 32-bit indices cannot hold this many branches or taps");
  }
  const std::int64_t segments = ceil_div(shapes.frames, points - (shapes.delays - 1));
  const double room = 0x1p20 * setup.knobs.integer("pass_mib") / sizeof(Complex) / segment_size;
  const std::int64_t passes = ceil_div(segments, std::clamp<std::int64_t>(room, 1, kMaxGridSide));
  return OverlapSave(shapes,
                     {static_cast<int>(points), shapes.delays - 1,
                      static_cast<int>(ceil_div(segments, passes)), static_cast<int>(passes)});
}

const AddVariant variant({.name = "cufft",
                          .change = "overlap-save around cuFFT, as a graph",
                          .kind = ladder::Kind::peer,
                          .knobs = {{.name = "points",
                                     .value = 512,
                                     .help = "the fewest samples of a segment",
                                     .minimum = kBlock,
                                     .maximum = 1 << 20,
                                     .values = {256, 512, 1024}},
                                    {.name = "span",
                                     .value = 2,
                                     .help = "the fewest filter lengths of a segment",
                                     .minimum = 2,
                                     .maximum = 64,
                                     .values = {2, 4, 8}},
                                    {.name = "pass_mib",
                                     .value = 30,
                                     .help = "the size of one pass's spectra",
                                     .minimum = 1,
                                     .maximum = 4096,
                                     .values = {30, 1024}}},
                          .sources = {"parts/library_spectra.cuh"}},
                         prepare);

}  // namespace
}  // namespace overlap_add
