// `shared_spectra` has segments of 256 points, so it cuts a long filter into many parts and pays a
// product for each, and it pads the branches to eight. Here a segment is as long as the filter
// asks for. Such a transform fills a block, so the products get a kernel of their own unless they
// are few. Watch: instructions executed with thousands of taps.
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "ladder/chain.cuh"
#include "variants/overlap_add/parts/fft/long_plan.hpp"
#include "variants/overlap_add/parts/fft/points.cuh"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

/// Some consecutive segments, with a transform for each source or each branch.
struct Chunk {
  std::int64_t first_segment;
  int transforms;
};

/// Two frequencies, which move in one load or store. A spectrum is [pair of a lane][lane].
struct alignas(2 * sizeof(Complex)) Pair {
  Complex first, second;
};

/// Which lane of which transform a thread is. Neighbouring threads are the same lane of
/// `interleaved` transforms. An exchange through shared memory changes the mapping for free: the
/// *outer* one coalesces the accesses to interleaved signals, and the *inner* one those to spectra.
template <int kLength>
struct LaneMap {
  static constexpr unsigned kLanes = kLength / kRadix;

  unsigned lane;
  unsigned transform;
  Complex* cells;

  __device__ LaneMap(const TransformBlock& block, unsigned interleaved)
      : lane(threadIdx.x / interleaved % kLanes) {
    extern __shared__ Complex shared[];
    const unsigned slot =
        threadIdx.x / interleaved / kLanes * interleaved + threadIdx.x % interleaved;
    transform = blockIdx.x * block.slots + slot;
    cells = shared + slot * block.pitch;
  }

  template <int kSpan>
  __device__ FftPass<kSpan> pass() const {
    return {lane, cells};
  }
};

/// The passes from kSpan down: from shared memory to a spectrum in registers.
template <int kSpan, class Map>
__device__ void apply_passes(const Map& map, Complex (&points)[kRadix]) {
  const FftPass<kSpan> pass = map.template pass<kSpan>();
  __syncthreads();
  pass.read(points);
  pass.apply(points);
  if constexpr (!FftPass<kSpan>::kIsLast) {
    pass.write(points);
    apply_passes<kSpan / kRadix>(map, points);
  }
}

template <int kSpan, class Map>
__device__ void undo_passes(const Map& map, Complex (&points)[kRadix]) {
  const FftPass<kSpan> pass = map.template pass<kSpan>();
  if constexpr (!FftPass<kSpan>::kIsLast) {
    undo_passes<kSpan / kRadix>(map, points);
    pass.read(points);
  }
  pass.undo(points);
  pass.write(points);
  __syncthreads();
}

template <int kLength>
__global__ void __launch_bounds__(TransformBlock::kMostThreads, 1)
    cut_and_transform(Args args, Segments segments, Chunk chunk, TransformBlock block,
                      Complex* spectra) {
  constexpr int kLanes = kLength / kRadix;
  const LaneMap<kLength> outer(block, block.interleaved), inner(block, 1);
  const std::int64_t segment = chunk.first_segment + outer.transform / args.sources;
  Complex points[kRadix];
  ladder::await_previous_kernel();
  load_points<kLanes>(args.signal(outer.transform % args.sources),
                      segments.first_sample(segment, 0) + outer.lane, points);
  outer.template pass<kLength>().apply(points);
  outer.template pass<kLength>().write(points);
  apply_passes<kLength / kRadix>(inner, points);

  if (inner.transform >= chunk.transforms) return;
  Pair* to =
      reinterpret_cast<Pair*>(spectra + std::int64_t{inner.transform} * kLength) + inner.lane;
  for (int i = 0; i < kRadix / 2; ++i) to[i * kLanes] = {points[2 * i], points[2 * i + 1]};
}

template <int kLength>
__global__ void __launch_bounds__(TransformBlock::kMostThreads, 1)
    undo_and_crop(Args args, Segments segments, Chunk chunk, TransformBlock block,
                  const Complex* spectra, const Complex* filters) {
  constexpr int kLanes = kLength / kRadix;
  const LaneMap<kLength> inner(block, 1);
  const auto spectrum = [&](const Complex* all, std::int64_t index) {
    return reinterpret_cast<const Pair*>(all + index * kLength) + inner.lane;
  };
  const unsigned transform = min(inner.transform, chunk.transforms - 1);
  Complex points[kRadix] = {};
  ladder::await_previous_kernel();
  if (filters == nullptr) {
    for (int i = 0; i < kRadix / 2; ++i) {
      const Pair pair = spectrum(spectra, transform)[i * kLanes];
      points[2 * i] = pair.first;
      points[2 * i + 1] = pair.second;
    }
  } else {
    const Pair* inputs = spectrum(spectra, std::int64_t{transform / args.branches} * args.sources);
    const Pair* factors = spectrum(filters, transform % args.branches);
#pragma unroll 1
    for (int row = 0; row < static_cast<int>(segments.rows); ++row) {
      for (int i = 0; i < kRadix / 2; ++i) {
        const Pair input = inputs[i * kLanes], factor = factors[i * kLanes];
        points[2 * i].add_product(factor.first, input.first);
        points[2 * i + 1].add_product(factor.second, input.second);
      }
      inputs += kLength / 2;
      factors += std::int64_t{args.branches} * (kLength / 2);
    }
  }
  undo_passes<kLength / kRadix>(inner, points);

  const LaneMap<kLength> outer(block, block.interleaved);
  if (outer.transform >= chunk.transforms) return;
  outer.template pass<kLength>().read(points);
  outer.template pass<kLength>().undo(points);
  store_points<kLanes>(points, segments, chunk.first_segment + outer.transform / args.branches,
                       outer.lane, args.outputs(outer.transform % args.branches));
}

template <std::size_t... kIndex>
auto kernels_for(int points, std::index_sequence<kIndex...>) {
  const std::array kernels{
      std::pair{&cut_and_transform<kLongPoints[kIndex]>, &undo_and_crop<kLongPoints[kIndex]>}...};
  return kernels.at(std::ranges::find(kLongPoints, points) - kLongPoints.begin());
}

/// The first and last kernels of a launch. A spectrum in memory is in the order that suits them.
class LongTransforms {
 public:
  LongTransforms(const LongPlan& plan, const ladder::Card& card) : plan_(plan) {
    std::tie(forward_, inverse_) =
        kernels_for(plan.points, std::make_index_sequence<kLongPoints.size()>{});
    // The card's limit rather than this plan's need, as other plans use the same kernels.
    ladder::allow_shared_bytes(forward_, card.shared_bytes_per_block);
    ladder::allow_shared_bytes(inverse_, card.shared_bytes_per_block);
  }

  bool can_chain() const { return ladder::can_chain(forward_); }

  /// Fills `spectra`, which is [segment][source][frequency], from the first that any part needs.
  void forward(const Args& args, const Segments& segments, Chunk chunk, Complex* spectra,
               ladder::Chain chain) const {
    const TransformBlock block = plan_.forward_block(args);
    chain.launch(forward_, blocks_for(chunk.transforms, block.slots), block.threads,
                 block.shared_bytes(), args, segments, chunk, block, spectra);
  }

  /// Writes x from `spectra`, which is [segment][branch][frequency]. Or, given `filters` as
  /// [row][branch][frequency], it takes the spectra of `forward` and forms the products itself.
  void inverse(const Args& args, const Segments& segments, Chunk chunk, const Complex* spectra,
               const Complex* filters, ladder::Chain chain) const {
    const TransformBlock block = plan_.inverse_block(args);
    chain.launch(inverse_, blocks_for(chunk.transforms, block.slots), block.threads,
                 block.shared_bytes(), args, segments, chunk, block, spectra, filters);
  }

 private:
  LongPlan plan_;
  void (*forward_)(Args, Segments, Chunk, TransformBlock, Complex*);
  void (*inverse_)(Args, Segments, Chunk, TransformBlock, const Complex*, const Complex*);
};

constexpr int kWarps = kBlock / kWarpSize;

/// At each frequency, a product of matrices: segments by rows, times rows by branches. A block's
/// warps take neighbouring tiles at the same frequencies, so that L1 serves many of their loads.
/// A tile at the edge reads on into spare spectra, and drops those sums.
template <int kSegments, int kBranches>
__global__ void __launch_bounds__(kBlock, 2)
    multiply(Sizes sizes, int points, int rows, int segments, const Complex* filters,
             const Complex* inputs, Complex* outputs) {
  const unsigned blocks_across = points / kWarpSize,
                 tiles_across = ceil_div(sizes.branches, kBranches);
  const unsigned tile = blockIdx.x / blocks_across * kWarps + threadIdx.x / kWarpSize;
  const int frequency = blockIdx.x % blocks_across * kWarpSize + threadIdx.x % kWarpSize;
  const int branch = tile % tiles_across * kBranches, segment = tile / tiles_across * kSegments;
  ladder::await_previous_kernel();
  if (segment >= segments) return;

  const std::int64_t next_inputs = std::int64_t{sizes.sources} * points;
  const std::int64_t next_branches = std::int64_t{sizes.branches} * points;
  inputs += segment * next_inputs + frequency;
  filters += std::int64_t{branch} * points + frequency;
  Complex sums[kSegments][kBranches] = {};
#pragma unroll(kSegments* kBranches <= 4 ? 8 : 64 / (kSegments * kBranches))
  for (int row = 0; row < rows; ++row, inputs += points, filters += next_branches) {
    for (int j = 0; j < kBranches; ++j) {
      for (int i = 0; i < kSegments; ++i) {
        sums[i][j].add_product(filters[j * points], inputs[i * next_inputs]);
      }
    }
  }
  outputs += segment * next_branches + std::int64_t{branch} * points + frequency;
  for (int i = 0; i < kSegments; ++i) {
    for (int j = 0; j < kBranches; ++j) {
      if (segment + i < segments && branch + j < sizes.branches) {
        outputs[i * next_branches + j * points] = sums[i][j];
      }
    }
  }
}

auto multiply_kernel(ProductTile tile) {
  return tile.branches == 2 ? multiply<2, 2> : tile.branches == 4 ? multiply<4, 4> : multiply<4, 8>;
}

class LongSegments {
 public:
  LongSegments(const Args& shapes, const ladder::Card& card, const LongPlan& plan)
      : plan_(plan),
        segments_(shapes, plan.points),
        transforms_(plan, card),
        chained_(transforms_.can_chain()),
        per_chunk_(plan.segments_per_chunk(shapes, card)),
        filters_(transform_filters(shapes)),
        inputs_(room_for(input_spectra(shapes, per_chunk_ + plan.tile.segments - 1))) {
    if (plan.tile != kInInverse) outputs_ = room_for(std::int64_t{per_chunk_} * shapes.branches);
  }

  void operator()(const Args& args, Stream stream) const {
    for (std::int64_t first = 0; first < segments_.count; first += per_chunk_) {
      enqueue(args, first, std::min<std::int64_t>(per_chunk_, segments_.count - first),
              {stream, chained_});
    }
  }

 private:
  int input_spectra(const Sizes& sizes, int segments) const {
    return (segments + segments_.parts - 1) * sizes.sources;
  }

  DeviceBuffer<Complex> room_for(std::int64_t spectra) const {
    return DeviceBuffer<Complex>(spectra * plan_.points);
  }

  /// [row][branch][frequency], scaled so that the inverse transform need not be.
  DeviceBuffer<Complex> transform_filters(const Args& shapes) const {
    const std::int64_t count = segments_.rows * shapes.branches;
    // A count past an int is terabytes, so this refuses it.
    DeviceBuffer<Complex> spectra = room_for(count + plan_.tile.branches);
    const int length = std::min(shapes.delays, plan_.points / 2);
    std::vector<Complex> parts;
    parts.reserve(count * length);
    for (int row = 0; row < segments_.rows; ++row) {
      const int source = row % shapes.sources, first = segments_.first_delay(row / shapes.sources);
      for (int branch = 0; branch < shapes.branches; ++branch) {
        const auto filter =
            shapes.filter(source / shapes.B, source % shapes.B, branch / shapes.hop);
        const std::int64_t start = branch % shapes.hop + first * shapes.hop;
        for (int i = 0; i < length; ++i) {
          parts.push_back(filter.or_zero(start + i * shapes.hop) * (1.0F / plan_.points));
        }
      }
    }
    // Each part is a signal of its own, which needs one segment and no overlap.
    const DeviceBuffer<Complex> signals(parts);
    const int sources = static_cast<int>(count);
    const Sizes sizes{
        .A = count, .B = 1, .D = length, .R = length, .z_step = 1, .sources = sources, .delays = 1};
    transforms_.forward({sizes, nullptr, signals.data(), nullptr}, Segments(sizes, plan_.points),
                        {0, sources}, spectra.data(), {nullptr, false});
    check(cudaStreamSynchronize(nullptr));
    return spectra;
  }

  void enqueue(const Args& args, std::int64_t first, int count, ladder::Chain chain) const {
    transforms_.forward(args, segments_, {first, input_spectra(args, count)}, inputs_.data(),
                        chain);
    const Chunk outputs{first, count * args.branches};
    if (plan_.tile == kInInverse) {
      return transforms_.inverse(args, segments_, outputs, inputs_.data(), filters_.data(), chain);
    }
    const std::int64_t tiles =
        ceil_div(count, plan_.tile.segments) * ceil_div(args.branches, plan_.tile.branches);
    const unsigned blocks = blocks_for(ceil_div(tiles, kWarps) * plan_.points, kWarpSize);
    chain.launch(multiply_kernel(plan_.tile), blocks, kBlock, 0, args, plan_.points, segments_.rows,
                 count, filters_.data(), inputs_.data(), outputs_.data());
    transforms_.inverse(args, segments_, outputs, outputs_.data(), nullptr, chain);
  }

  LongPlan plan_;
  Segments segments_;
  LongTransforms transforms_;
  bool chained_;
  int per_chunk_;
  DeviceBuffer<Complex> filters_, inputs_, outputs_;
};

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  for (const auto& [plan, microseconds] : rank_long_plans(shapes, setup.card)) {
    if (allows(setup, "segment", plan.points) && allows(setup, "tile", plan.tile.branches)) {
      return long_segments(shapes, setup.card, plan)
          .noting(std::to_string(plan.points) + " points");
    }
  }
  throw ladder::Unsupported(
      "the card has too little shared memory for such a plan, or a thread "
      "would add over " +
      std::to_string(kMostTerms) + " terms in float");
}

const AddVariant variant(
    {.name = "long_segments",
     .parent = "shared_spectra",
     .change = "segments as long as the filter asks for",
     .contender = true,
     .knobs = {free_knob("segment", "points of a segment",
                         {kLongPoints.begin(), kLongPoints.end()}),
               free_knob("tile", "branches per thread in the products", {1, 2, 4, 8})},
     .sources = {"parts/device.cuh", "parts/fft/long_plan.hpp", "parts/fft/passes.hpp",
                 "parts/fft/points.cuh", "parts/fft/segments.hpp"}},
    prepare);

}  // namespace

Launcher long_segments(const Args& shapes, const ladder::Card& card, const LongPlan& plan) {
  return LongSegments(shapes, card, plan);
}

}  // namespace overlap_add
