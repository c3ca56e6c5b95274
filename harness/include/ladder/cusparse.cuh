// Checked calls and an owned handle for cuSPARSE. Link CUDA::cusparse.
#pragma once

#include <cusparse.h>

#include <stdexcept>
#include <string>

#include "ladder/cuda.cuh"

namespace ladder {

inline void check(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

using OwnedSparse = Owned<cusparseContext, cusparseDestroy>;

inline OwnedSparse make_sparse() {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  return OwnedSparse(handle);
}

}  // namespace ladder
