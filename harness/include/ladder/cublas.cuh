// Checked calls and an owned handle for cuBLAS. Link CUDA::cublas.
#pragma once

#include <cublas_v2.h>

#include <stdexcept>
#include <string>

#include "ladder/cuda.cuh"

namespace ladder {

inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

using OwnedBlas = Owned<cublasContext, cublasDestroy>;

inline OwnedBlas make_blas() {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  return OwnedBlas(handle);
}

}  // namespace ladder
