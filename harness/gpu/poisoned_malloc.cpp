// The linker's --wrap sends a study's calls of CUDA's allocators here. See ScratchPoison.
#include <cuda_runtime_api.h>

#include <cstring>

#include "core/memory.hpp"

namespace {

using ladder::ScratchPoison;

bool wants_poison(cudaError_t status, std::size_t bytes) {
  return status == cudaSuccess && bytes > 0 && ScratchPoison::active();
}

cudaError_t poisoned_on_device(cudaError_t status, void* const* data, std::size_t bytes) {
  if (!wants_poison(status, bytes)) return status;
  status = cudaMemset(*data, ScratchPoison::kByte, bytes);
  return status == cudaSuccess ? cudaStreamSynchronize(nullptr) : status;
}

cudaError_t poisoned_on_host(cudaError_t status, void* const* data, std::size_t bytes) {
  if (wants_poison(status, bytes)) std::memset(*data, ScratchPoison::kByte, bytes);
  return status;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
extern "C" {

decltype(cudaMalloc) __real_cudaMalloc;
decltype(cudaMallocAsync) __real_cudaMallocAsync;
cudaError_t __real_cudaMallocManaged(void**, std::size_t, unsigned);
decltype(cudaMallocHost) __real_cudaMallocHost;
decltype(cudaHostAlloc) __real_cudaHostAlloc;

cudaError_t __wrap_cudaMalloc(void** data, std::size_t bytes) {
  return poisoned_on_device(__real_cudaMalloc(data, bytes), data, bytes);
}

cudaError_t __wrap_cudaMallocManaged(void** data, std::size_t bytes, unsigned flags) {
  return poisoned_on_device(__real_cudaMallocManaged(data, bytes, flags), data, bytes);
}

cudaError_t __wrap_cudaMallocAsync(void** data, std::size_t bytes, cudaStream_t stream) {
  cudaError_t status = __real_cudaMallocAsync(data, bytes, stream);
  if (!wants_poison(status, bytes)) return status;
  // In a graph, the memset would be replayed in every timed launch.
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  status = cudaStreamIsCapturing(stream, &capture);
  if (status != cudaSuccess || capture != cudaStreamCaptureStatusNone) return status;
  return cudaMemsetAsync(*data, ScratchPoison::kByte, bytes, stream);
}

cudaError_t __wrap_cudaMallocHost(void** data, std::size_t bytes) {
  return poisoned_on_host(__real_cudaMallocHost(data, bytes), data, bytes);
}

cudaError_t __wrap_cudaHostAlloc(void** data, std::size_t bytes, unsigned flags) {
  return poisoned_on_host(__real_cudaHostAlloc(data, bytes, flags), data, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier)
