// Through the driver's interface, since before CUDA 12.8 the runtime's cannot load code.
#include <cuda.h>

#include "gpu/kernels.hpp"
#include "gpu/lazy_library.hpp"
#include "ladder/tunable.cuh"

namespace ladder {
namespace {

const LazyLibrary& driver() {
  static const LazyLibrary library("cuda", 1, "");
  return library;
}

template <class Error = std::runtime_error>
void check_driver(CUresult status) {
  if (status == CUDA_SUCCESS) return;
  const char* text = "unknown driver error";
  LADDER_LAZY(driver(), cuGetErrorString)(status, &text);
  throw Error(text);
}

void unload(CUmodule module) { LADDER_LAZY(driver(), cuModuleUnload)(module); }

}  // namespace

class LoadedKernel {
 public:
  Owned<std::remove_pointer_t<CUmodule>, unload> module;
  CUfunction function = nullptr;
  std::string signature;
};

std::shared_ptr<const LoadedKernel> load_kernel(const Cubin& cubin) {
  auto kernel = std::make_shared<LoadedKernel>();
  CUmodule module = nullptr;
  check_driver(LADDER_LAZY(driver(), cuModuleLoadData)(&module, cubin.code.data()));
  kernel->module.reset(module);
  kernel->signature = cubin.signature;
  check_driver(
      LADDER_LAZY(driver(), cuModuleGetFunction)(&kernel->function, module, cubin.symbol.c_str()));
  return kernel;
}

std::shared_ptr<const LoadedKernel> load_kernel(const void* built) {
  auto kernel = std::make_shared<LoadedKernel>();
  check(cudaGetFuncBySymbol(&kernel->function, built));
  return kernel;
}

const std::string& signature_of(const LoadedKernel& kernel) { return kernel.signature; }

void launch_kernel(const LoadedKernel& kernel, const LaunchShape& shape, void** arguments) {
  const auto& [grid, block, shared_bytes, stream] = shape;
  launch_kernel(
      kernel,
      {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream, arguments});
}

void launch_kernel(const LoadedKernel& kernel, const KernelLaunch& shape) {
  const auto launch = [&] {
    return LADDER_LAZY(driver(), cuLaunchKernel)(
        kernel.function, shape.grid[0], shape.grid[1], shape.grid[2], shape.block[0],
        shape.block[1], shape.block[2], shape.shared_bytes, shape.stream, shape.arguments, nullptr);
  };
  if (launch() == CUDA_SUCCESS) return;
  // Opting in lasts, so only the first launch with much shared memory comes here.
  check_driver<LaunchError>(LADDER_LAZY(driver(), cuFuncSetAttribute)(
      kernel.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
      static_cast<int>(shape.shared_bytes)));
  check_driver<LaunchError>(launch());
}

}  // namespace ladder
