// Overlap-save in one kernel, on cuFFTDx's transforms: a block transforms its inputs once, keeps
// their spectra in shared memory, and makes eight branches at a time from them.
#include <cufftdx.hpp>
#include <map>

#include "variants/overlap_add/parts/library_spectra.cuh"

namespace overlap_add {
namespace {

template <int kLength, int kEach, cufftdx::fft_direction kDirection>
using Fft = decltype(cufftdx::Block() + cufftdx::Size<kLength>() +
                     cufftdx::Type<cufftdx::fft_type::c2c>() + cufftdx::Precision<float>() +
                     cufftdx::Direction<kDirection>() + cufftdx::ElementsPerThread<kEach>() +
                     cufftdx::FFTsPerBlock<kGroup>() + cufftdx::SM<LADDER_CUFFTDX_SM>());

/// A thread has kEach of a segment's kLength points.
template <int kLength, int kEach>
struct Shape {
  using Forward = Fft<kLength, kEach, cufftdx::fft_direction::forward>;
  using Inverse = Fft<kLength, kEach, cufftdx::fft_direction::inverse>;
  static_assert(Forward::storage_size == kEach);

  static constexpr int kLanes = kLength / kEach, kPitch = kLength + 2;
  /// It serves the library's exchanges, and then ours, which makes the stores contiguous.
  static constexpr std::size_t kWorkspace =
      std::max<std::size_t>(Forward::shared_memory_size / sizeof(Complex), kGroup* kPitch);
};

/// A block takes enough segments to fill a batch of forward transforms.
__host__ __device__ int segments_per_block(int sources) { return max(1, kGroup / sources); }

/// `filters` is [source][branch][point].
template <int kLength, int kEach>
__global__ void __launch_bounds__(kGroup* kLength / kEach)
    filter_segments(Args args, const Complex* __restrict__ filters) {
  using S = Shape<kLength, kEach>;
  using Value = typename S::Forward::value_type;
  extern __shared__ __align__(16) Complex workspace[];
  Complex* const spectra = workspace + S::kWorkspace;
  const int lane = threadIdx.x, slot = threadIdx.y, thread = slot * S::kLanes + lane;
  const int overlap = args.delays - 1, valid = kLength - overlap;
  const int segments = segments_per_block(args.sources);
  const std::int64_t first = std::int64_t{blockIdx.x} * segments * valid - overlap;
  Complex points[kEach];
  const auto transform = [&](auto fft) {
    __syncthreads();
    fft.execute(reinterpret_cast<Value*>(points), reinterpret_cast<Value*>(workspace));
  };

  for (int input = slot; input - slot < segments * args.sources; input += kGroup) {
    const Strided<const Complex> signal = args.signal(input % args.sources);
    const std::int64_t start = first + input / args.sources * valid + lane;
    const Window window(start, 0, signal.size);
    for (int i = 0; i < kEach; ++i)
      points[i] = window.has(i * S::kLanes) ? signal[start + i * S::kLanes] : Complex{};
    transform(typename S::Forward());
    for (int i = 0; i < kEach; ++i) spectra[input * kLength + lane + i * S::kLanes] = points[i];
  }
  __syncthreads();

  for (int branch = 0; branch < args.branches; branch += kGroup) {
    const Strided<Complex> outputs = args.outputs(branch + thread % kGroup);
    for (int segment = 0; segment < segments; ++segment) {
      const Complex* input = spectra + segment * args.sources * kLength + lane;
      const Complex* filter = filters + (branch + slot) * kLength + lane;
      for (Complex& point : points) point = {};
#pragma unroll 2
      for (int source = 0; source < args.sources; ++source) {
        for (int i = 0; i < kEach; ++i)
          points[i].add_product(filter[i * S::kLanes], input[i * S::kLanes]);
        input += kLength;
        filter += args.branches * kLength;
      }
      transform(typename S::Inverse());
      __syncthreads();
      for (int i = 0; i < kEach; ++i)
        workspace[slot * S::kPitch + lane + i * S::kLanes] = points[i];
      __syncthreads();
      const std::int64_t start = first + segment * valid;
      const Window window(start + thread / kGroup, start + overlap, outputs.size);
      const Complex* const from = workspace + thread % kGroup * S::kPitch + thread / kGroup;
      Complex* to = &outputs[start + thread / kGroup];
      for (int i = 0; i < kEach; ++i, to += S::kLanes * outputs.stride) {
        if (window.has(i * S::kLanes)) *to = from[i * S::kLanes];
      }
    }
  }
}

template <int kLength, int kEach>
Launcher prepare_shape(const Args& shapes, const ladder::Card& card) {
  using S = Shape<kLength, kEach>;
  const int segments = segments_per_block(shapes.sources);
  const std::size_t bytes =
      sizeof(Complex) * (S::kWorkspace + ceil_div(shapes.sources, kGroup) * kGroup * kLength);
  if (shapes.delays > kLength * 3 / 4 || bytes > card.shared_bytes_per_block ||
      std::int64_t{shapes.branches} * kLength > INT32_MAX) {
    throw ladder::Unsupported("a segment cannot hold this filter, or a block these spectra");
  }
  const auto kernel = filter_segments<kLength, kEach>;
  ladder::allow_shared_bytes(kernel, card.shared_bytes_per_block);
  const unsigned blocks = blocks_for(shapes.frames, segments * (kLength - shapes.delays + 1));
  return [=, filters = spectra_by_cufft(shapes, kLength)](const Args& args, Stream stream) {
    kernel<<<blocks, dim3(S::kLanes, kGroup), bytes, stream>>>(args, filters.data());
  };
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const std::map<std::pair<std::int64_t, std::int64_t>, decltype(&prepare_shape<256, 8>)> built = {
      {{256, 4}, prepare_shape<256, 4>},   {{256, 8}, prepare_shape<256, 8>},
      {{256, 16}, prepare_shape<256, 16>}, {{512, 8}, prepare_shape<512, 8>},
      {{512, 16}, prepare_shape<512, 16>}, {{1024, 16}, prepare_shape<1024, 16>}};
  const auto found = built.find({setup.knobs.integer("points"), setup.knobs.integer("each")});
  if (found == built.end()) throw ladder::Unsupported("it is not built for these settings");
  return found->second(shapes, setup.card);
}

const AddVariant variant({.name = "cufftdx",
                          .change = "overlap-save in one kernel, on cuFFTDx",
                          .kind = ladder::Kind::peer,
                          .knobs = {{.name = "points",
                                     .value = 256,
                                     .help = "the samples of a segment",
                                     .values = {256, 512, 1024}},
                                    {.name = "each",
                                     .value = 8,
                                     .help = "the points of a thread",
                                     .values = {4, 8, 16}}},
                          .sources = {"parts/library_spectra.cuh"}},
                         prepare);

}  // namespace
}  // namespace overlap_add
