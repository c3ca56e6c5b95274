// The library has a private copy of the CUDA runtime, so it neither sees nor clears an error that
// the caller has left in theirs. The two meet in the driver: contexts, streams and memory.
#include <cuda.h>
#include <dlfcn.h>

#include <string>

#include "device.hpp"
#include "gpu/staging.hpp"
#include "ladder/graph.cuh"
#include "status.hpp"

namespace ladder::library {
namespace {

constexpr int kBlock = 256;

__global__ void fill(View<float> to, float value) {
  const std::int64_t i = std::int64_t{blockIdx.x} * kBlock + threadIdx.x;
  if (i < to.size) to[i] = value;
}

/// Null unless the process has loaded the driver. Linking to it would need one on every machine.
void* loaded_driver() { return dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD); }

/// Unlike the runtime's, these functions never start CUDA or create a context.
struct Driver {
  void* const library = loaded_driver();
  decltype(&cuPointerGetAttributes) const pointer_attributes =
      reinterpret_cast<decltype(pointer_attributes)>(dlsym(library, "cuPointerGetAttributes"));
  decltype(&cuCtxGetCurrent) const get_context =
      reinterpret_cast<decltype(get_context)>(dlsym(library, "cuCtxGetCurrent"));
  decltype(&cuCtxSetCurrent) const set_context =
      reinterpret_cast<decltype(set_context)>(dlsym(library, "cuCtxSetCurrent"));
};

/// Only once it is loaded.
const Driver& driver() {
  static const Driver functions{};
  return functions;
}

CUcontext current_context() {
  CUcontext context = nullptr;
  return driver().get_context(&context) == CUDA_SUCCESS ? context : nullptr;
}

class CudaDevice : public Device {
 public:
  CudaDevice() { check(cudaGetDevice(&ordinal_)); }

  const Card& card() const override { return card_; }
  int ordinal() const override { return ordinal_; }

  // A context that cannot be set shows in the next checked call.
  CUcontext enter() const noexcept override {
    const CUcontext before = current_context();
    if (before != context_) driver().set_context(context_);
    return before;
  }

  void leave(CUcontext before) const noexcept override {
    if (before != context_) driver().set_context(before);
  }

  std::shared_ptr<std::byte> allocate(std::size_t bytes) const override {
    return {static_cast<std::byte*>(allocate_device_bytes(bytes)), cudaFree};
  }

  void enqueue_copy(void* to, const void* from, std::size_t bytes, Stream stream) const override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  }

  void upload(void* to, const void* from, std::size_t bytes, Stream stream) const override {
    staging_.upload(to, from, bytes, stream);
  }

  void download(void* to, const void* from, std::size_t bytes, Stream stream) const override {
    staging_.download(to, from, bytes, stream);
  }

  void enqueue_fill(View<float> to, float value, Stream stream) const override {
    fill<<<blocks_for(to.size, kBlock), kBlock, 0, stream>>>(to, value);
    check_launches();
  }

  void check_launches() const override { check(cudaGetLastError()); }
  void wait_for(Stream stream) const override { check(cudaStreamSynchronize(stream)); }
  bool captures(Stream stream) const override { return is_capturing(stream); }

 private:
  mutable PinnedStaging staging_;
  Card card_ = current_card();
  CUcontext context_ = current_context();
  int ordinal_ = 0;
};

}  // namespace

Locator::Locator() : cuda_is_loaded_(loaded_driver() != nullptr) {}

Location Locator::operator()(const void* pointer) const {
  if (!cuda_is_loaded_) return {};
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  unsigned type = 0, managed = 0;
  int ordinal = 0;
  void* answers[] = {&type, &managed, &ordinal};
  const CUresult result = driver().pointer_attributes(std::size(asked), asked, answers,
                                                      reinterpret_cast<CUdeviceptr>(pointer));
  if (result != CUDA_SUCCESS) return {};  // CUDA is loaded, but not running.
  if (managed != 0) return {Location::managed};
  if (type == CU_MEMORYTYPE_DEVICE) return {Location::device, ordinal};
  return {type == CU_MEMORYTYPE_HOST ? Location::pinned : Location::pageable};
}

std::shared_ptr<const Device> open_device() {
  int version = 0;
  check(cudaDriverGetVersion(&version));
  if (version == 0) throw NoGpu("there is no GPU: there is no NVIDIA driver");
  cudaFuncAttributes attributes;  // Asking for them also shows whether the card can run our code.
  if (const cudaError_t status = cudaFuncGetAttributes(&attributes, fill); status != cudaSuccess) {
    cudaGetLastError();
    throw NoGpu(std::string("there is no GPU to use: ") + cudaGetErrorString(status));
  }
  return std::make_shared<CudaDevice>();
}

}  // namespace ladder::library
