// The functions of cuBLAS that the built-in variants call. Linked in its place, they let `ladder`
// start on a machine without it.
#include <cublas_v2.h>

#include "gpu/lazy_library.hpp"

namespace {

const ladder::LazyLibrary& blas() {
  static const ladder::LazyLibrary library("cublas", CUBLAS_VER_MAJOR, LADDER_CUDA_LIBRARIES);
  return library;
}

using Handle = cublasHandle_t;
using Status = cublasStatus_t;

}  // namespace

Status cublasCreate_v2(Handle* handle) { return LADDER_LAZY(blas(), cublasCreate_v2)(handle); }

Status cublasDestroy_v2(Handle handle) { return LADDER_LAZY(blas(), cublasDestroy_v2)(handle); }

const char* cublasGetStatusString(Status status) {
  return LADDER_LAZY(blas(), cublasGetStatusString)(status);
}

Status cublasSetStream_v2(Handle handle, cudaStream_t stream) {
  return LADDER_LAZY(blas(), cublasSetStream_v2)(handle, stream);
}

Status cublasSetWorkspace_v2(Handle handle, void* workspace, size_t bytes) {
  return LADDER_LAZY(blas(), cublasSetWorkspace_v2)(handle, workspace, bytes);
}

Status cublasCgemm_v2(Handle handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n,
                      int k, const cuComplex* alpha, const cuComplex* a, int lda,
                      const cuComplex* b, int ldb, const cuComplex* beta, cuComplex* c, int ldc) {
  return LADDER_LAZY(blas(), cublasCgemm_v2)(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb,
                                             beta, c, ldc);
}

Status cublasCgemm3mStridedBatched_64(Handle handle, cublasOperation_t op_a, cublasOperation_t op_b,
                                      int64_t m, int64_t n, int64_t k, const cuComplex* alpha,
                                      const cuComplex* a, int64_t lda, long long stride_a,
                                      const cuComplex* b, int64_t ldb, long long stride_b,
                                      const cuComplex* beta, cuComplex* c, int64_t ldc,
                                      long long stride_c, int64_t batch) {
  return LADDER_LAZY(blas(), cublasCgemm3mStridedBatched_64)(handle, op_a, op_b, m, n, k, alpha, a,
                                                             lda, stride_a, b, ldb, stride_b, beta,
                                                             c, ldc, stride_c, batch);
}

Status cublasCgemmStridedBatched_64(Handle handle, cublasOperation_t op_a, cublasOperation_t op_b,
                                    int64_t m, int64_t n, int64_t k, const cuComplex* alpha,
                                    const cuComplex* a, int64_t lda, long long stride_a,
                                    const cuComplex* b, int64_t ldb, long long stride_b,
                                    const cuComplex* beta, cuComplex* c, int64_t ldc,
                                    long long stride_c, int64_t batch) {
  return LADDER_LAZY(blas(), cublasCgemmStridedBatched_64)(handle, op_a, op_b, m, n, k, alpha, a,
                                                           lda, stride_a, b, ldb, stride_b, beta, c,
                                                           ldc, stride_c, batch);
}
