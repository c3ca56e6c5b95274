#include "axpy.hpp"

__global__ void one_each(Axpy args) {
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < args.y.size) args.y[i] += args.a * args.x[i];
}

static void launch_naive(const Axpy& args, ladder::Stream stream) {
  one_each<<<ladder::blocks_for(args.y.size, 256), 256, 0, stream>>>(args);
}
const ladder::AddVariant<Axpy> naive({"naive", "", "a thread per element"}, launch_naive);

__global__ void four_each(Axpy args) {
  const std::int64_t first = 4 * (std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x);
  if (first + 4 > args.y.size) {
    for (std::int64_t i = first; i < args.y.size; ++i) args.y[i] += args.a * args.x[i];
    return;
  }
  const float4 x = *reinterpret_cast<const float4*>(&args.x[first]);
  float4& y = *reinterpret_cast<float4*>(&args.y[first]);
  y = {y.x + args.a * x.x, y.y + args.a * x.y, y.z + args.a * x.z, y.w + args.a * x.w};
}

static ladder::Launcher<Axpy> prepare_wide(const Axpy&, const ladder::Setup& setup) {
  return [block = setup.knobs.integer("block")](const Axpy& args, ladder::Stream stream) {
    four_each<<<ladder::blocks_for(args.y.size, 4 * block), block, 0, stream>>>(args);
  };
}
const ladder::AddVariant<Axpy> wide({.name = "wide",
                                     .parent = "naive",
                                     .change = "16-byte loads and stores",
                                     .knobs = {{.name = "block", .value = 256, .minimum = 1}}},
                                    prepare_wide);
