// Programmatic dependent launch: a kernel's blocks take their places on the card while the kernel
// before is still running, and wait there for it. That hides the gap between two short kernels.
#pragma once

#include <type_traits>

#include "ladder/cuda.cuh"

namespace ladder {

/// A chained kernel calls this before it touches memory that other kernels use.
__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// Whether `kernel` may be chained: in code built for an older card, it does not wait.
template <class Kernel>
bool can_chain(Kernel* kernel) {
  return compiled_capability(kernel) >= 90;
}

/// A stream on which kernels may be chained.
struct Chain {
  Stream stream;
  bool enabled;

  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), unsigned blocks, dim3 threads,
              std::size_t shared_bytes, std::type_identity_t<Parameters>... arguments) const {
    cudaLaunchAttribute attribute{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    attribute.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{blocks, threads, shared_bytes, stream, &attribute, enabled};
    check(cudaLaunchKernelEx(&config, kernel, arguments...));
  }
};

}  // namespace ladder
