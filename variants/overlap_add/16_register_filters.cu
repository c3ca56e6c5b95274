// In `kept_spectra` a thread forms the products of one frequency, so they must cross shared memory
// to reach the thread that transforms them, and every tile loads the filters again. Here a thread
// forms the sixteen products that it transforms. Its filters then never change, and stay in its
// registers while the block loops over a stretch of the signal. Watch: shared-memory and L1 traffic
// on `long`.
#include <array>

#include "variants/overlap_add/parts/fft/spectra.cuh"
#include "variants/overlap_add/parts/top_variants.cuh"

namespace overlap_add {
namespace {

constexpr int kGroupThreads = kGroup * kRadix;
static_assert(kBlock == kRegisterGroups * kGroupThreads);

/// Two frequencies, which move in one load or store.
struct alignas(2 * sizeof(Complex)) Pair {
  Complex first, second;
};

constexpr int kPairs = kRadix / 2;

/// An input's spectrum, by the lane that multiplies it. The padding avoids bank conflicts.
struct Spectrum {
  Pair pairs[kRadix][kPairs + 1];
  Pair padding;
};

struct Shared {
  Spectrum spectra[kTileSegments][kBatchRows];
  /// Two sets take turns, so that a segment costs one barrier.
  Square squares[2][kBatch];
  Complex twiddles[kPoints];
};

/// From [group][row][member][frequency] to [pair of groups][row][pair of a lane][thread].
__global__ void order_by_thread(const Complex* filters, int groups, int rows, Pair* ordered) {
  const int pair = blockIdx.x % kPairs, row = blockIdx.x / kPairs % rows;
  const int group = blockIdx.x / kPairs / rows * kRegisterGroups + threadIdx.x / kGroupThreads;
  const Complex* const from = filters + (std::int64_t{group} * rows + row) * kFilterRow +
                              threadIdx.x % kGroup * kPoints + Workspace<1>::lane() * kRadix;
  ordered[thread_index()] = group < groups ? Pair{from[2 * pair], from[2 * pair + 1]} : Pair{};
}

/// A group does not wait for the other, so one's arithmetic hides the other's loads.
__device__ void synchronise_group() {
  asm volatile("bar.sync %0, %1;" ::"r"(1 + threadIdx.x / kGroupThreads), "n"(kGroupThreads)
               : "memory");
}

/// Fills `shared.spectra` for the tile that starts at `segment`.
template <int kRows>
__device__ void transform_inputs(const Args& args, const Segments& segments, std::int64_t segment,
                                 Shared& shared) {
  const int slot = Workspace<1>::slot(), row = min(slot % kBatchRows, kRows - 1);
  const TransformLane transform{Workspace<1>::lane(), shared.twiddles};
  Complex points[kRadix];
  Workspace<1>::load(args.signal(row % args.sources),
                     segments.first_sample(segment + slot / kBatchRows, row / args.sources),
                     points);
  transform.start_forward(points, shared.squares[0][slot]);
  __syncthreads();
  transform.finish_forward(shared.squares[0][slot], points);
  Pair* const to = shared.spectra[slot / kBatchRows][slot % kBatchRows].pairs[transform.lane];
  for (int i = 0; i < kPairs; ++i) to[i] = {points[2 * i], points[2 * i + 1]};
  __syncthreads();
}

template <int kRows>
__global__ void __launch_bounds__(kBlock, 1)
    filter_stretch(Args args, Segments segments, int pieces, const Pair* filters) {
  extern __shared__ Shared memory[];
  Shared& shared = memory[0];
  const int piece = blockIdx.x % pieces, groups = blockIdx.x / pieces;
  const std::int64_t first = segments.count * piece / pieces;
  const std::int64_t end = segments.count * (piece + 1) / pieces;
  prefetch_tile(args, segments, first);
  Pair held[kRows][kPairs];
  for (int i = 0; i < kRows * kPairs; ++i) {
    held[i / kPairs][i % kPairs] =
        filters[(std::int64_t{groups} * kRows * kPairs + i) * kBlock + threadIdx.x];
  }
  make_twiddles(shared.twiddles);
  const int slot = Workspace<1>::slot();
  const TransformLane transform{Workspace<1>::lane(), shared.twiddles};
  const Strided<Complex> outputs = args.outputs(groups * kBatch + slot);
  __syncthreads();

  for (std::int64_t tile = first; tile < end; tile += kTileSegments) {
    prefetch_tile(args, segments, tile + kTileSegments);
    transform_inputs<kRows>(args, segments, tile, shared);
#pragma unroll 1
    for (int s = 0; s < kTileSegments && tile + s < end; ++s) {
      Complex points[kRadix] = {};
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        for (int i = 0; i < kPairs; ++i) {
          const Pair input = shared.spectra[s][row].pairs[transform.lane][i];
          points[2 * i].add_product(held[row][i].first, input.first);
          points[2 * i + 1].add_product(held[row][i].second, input.second);
        }
      }
      Square& square = shared.squares[s % 2][slot];
      transform.start_inverse(points, square);
      synchronise_group();
      transform.finish_inverse(square, points);
      store_points<kRadix>(points, segments, tile + s, transform.lane, outputs);
    }
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return register_filters(shapes, setup.card);
}

const AddVariant variant({.name = "register_filters",
                          .parent = "kept_spectra",
                          .change = "a thread keeps its filters, and transforms its own products",
                          .techniques = {"on_chip", "kernel_loop"},
                          .contender = true,
                          .flops = fft_flops,
                          .sources = with_fused_fft({})},
                         prepare);

}  // namespace

Launcher register_filters(const Args& shapes, const ladder::Card& card) {
  const Segments segments(shapes);
  if (segments.rows > kBatchRows) {
    throw ladder::Unsupported("its registers hold the filters of four signals");
  }
  if (card.shared_bytes_per_block < sizeof(Shared)) {
    throw ladder::Unsupported("it needs " + std::to_string(sizeof(Shared)) +
                              " bytes of shared memory for a block");
  }
  const std::array kernels{filter_stretch<1>, filter_stretch<2>, filter_stretch<3>,
                           filter_stretch<4>};
  const auto kernel = kernels.at(segments.rows - 1);
  ladder::allow_shared_bytes(kernel, sizeof(Shared));

  const std::int64_t across = ceil_div(count_groups(shapes), kRegisterGroups);
  DeviceBuffer<Pair> filters(across * segments.rows * kPairs * kBlock);
  const DeviceBuffer<Complex> spectra = make_filter_spectra(shapes, segments);
  order_by_thread<<<blocks_for(filters.size(), kBlock), kBlock>>>(
      spectra.data(), count_groups(shapes), segments.rows, filters.data());
  check(cudaGetLastError());
  check(cudaStreamSynchronize(nullptr));
  const int pieces = std::clamp<std::int64_t>(card.multiprocessors / across, 1, segments.count);
  return [=, blocks = blocks_for(across * pieces, 1), filters = std::move(filters)](
             const Args& args, Stream stream) {
    kernel<<<blocks, kBlock, sizeof(Shared), stream>>>(args, segments, pieces, filters.data());
  };
}

}  // namespace overlap_add
