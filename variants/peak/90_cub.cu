// The library way: CUB's segmented arg-max, then the fit.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cfloat>
#include <cub/device/device_segmented_reduce.cuh>

#include "variants/peak/parts/fit_kernel.cuh"

namespace peak {
namespace {

using ArgMax = cub::KeyValuePair<int, float>;

constexpr int kBlock = 128;

/// CUB's comparison lets a NaN win.
struct NanAsLowest {
  __host__ __device__ float operator()(float value) const { return fmaxf(value, -FLT_MAX); }
};

struct PlaneStart {
  int plane_size;
  __host__ __device__ int operator()(int p) const { return p * plane_size; }
};

void by_offsets(const Args& args, ArgMax* found, void* scratch, std::size_t& bytes, Stream stream) {
  const auto values = thrust::make_transform_iterator(args.planes.data, NanAsLowest{});
  const auto starts = thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                                      PlaneStart{args.plane_size()});
  ladder::check(cub::DeviceSegmentedReduce::ArgMax(
      scratch, bytes, values, found, static_cast<int>(args.count), starts, starts + 1, stream));
}

void by_size([[maybe_unused]] const Args& args, [[maybe_unused]] ArgMax* found,
             [[maybe_unused]] void* scratch, [[maybe_unused]] std::size_t& bytes,
             [[maybe_unused]] Stream stream) {
#if CUB_VERSION >= 300100
  const auto values = thrust::make_transform_iterator(args.planes.data, NanAsLowest{});
  ladder::check(cub::DeviceSegmentedReduce::ArgMax(
      scratch, bytes, values, reinterpret_cast<cuda::std::pair<int, float>*>(found), args.count,
      args.plane_size(), stream));
#else
  throw ladder::Unsupported("the arg-max of equal segments needs CUB 3.1, of CUDA 13.1");
#endif
}

__global__ void fit_arg_max(Args args, const ArgMax* found) {
  const std::int64_t p = thread_index();
  if (p >= args.count) return;
  // A plane with nothing above CUB's initial value is searched again, by our rules.
  const ArgMax best = found[p];
  const int at = best.value > -FLT_MAX ? best.key : scan(args.plane(p), 0, args.plane_size()).at;
  args.peaks[p] = fit(args, p, at);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  if (shapes.given) return fit_given();
  if (shapes.planes.size > INT32_MAX) throw ladder::Unsupported("CUB's arg-max has 32-bit offsets");
  const auto arg_max = setup.knobs.integer("equal") == 1 ? by_size : by_offsets;
  std::size_t bytes = 0;
  arg_max(shapes, nullptr, nullptr, bytes, nullptr);
  return [arg_max, bytes, scratch = ladder::DeviceBuffer<std::byte>(bytes),
          found = ladder::DeviceBuffer<ArgMax>(shapes.count)](const Args& args,
                                                              Stream stream) mutable {
    arg_max(args, found.data(), scratch.data(), bytes, stream);
    fit_arg_max<<<ladder::blocks_for(args.count, kBlock), kBlock, 0, stream>>>(args, found.data());
  };
}

const AddVariant variant({.name = "cub",
                          .change = "CUB's segmented arg-max, then the fit",
                          .kind = ladder::Kind::peer,
                          .knobs = {{.name = "equal",
                                     .value = 0,
                                     .help = "1 takes its form for segments of equal size",
                                     .minimum = 0,
                                     .maximum = 1,
                                     .values = {0, 1}}},
                          .sources = {"02_naive.cu"}},
                         prepare);

}  // namespace
}  // namespace peak
