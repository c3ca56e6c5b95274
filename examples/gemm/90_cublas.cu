// cuBLAS as the peer, and in double precision as the source of the answers for large cases.
#include <ladder/cublas.cuh>
#include <ladder/kernel_tools.cuh>

#include "gemm.hpp"

namespace {

template <class T>
constexpr cudaDataType kCudaType = sizeof(T) == 8   ? CUDA_R_64F
                                   : sizeof(T) == 4 ? CUDA_R_32F
                                                    : CUDA_R_16BF;

/// cuBLAS stores by columns, so it is asked for the transpose: C' = B' A'.
template <class T, class Sum>
void multiply(cublasHandle_t blas, const Gemm<T>& g, cublasComputeType_t compute,
              ladder::Stream stream) {
  const Sum one = 1, zero = 0;
  ladder::check(cublasSetStream(blas, stream));
  ladder::check(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, g.n, g.m, g.k, &one, g.b, kCudaType<T>,
                             g.n, g.a, kCudaType<T>, g.k, &zero, g.c, kCudaType<T>, g.n, compute,
                             CUBLAS_GEMM_DEFAULT));
}

template <class T, cublasComputeType_t kCompute>
ladder::Launcher<Gemm<T>> prepare(const Gemm<T>&, const ladder::Setup& setup) {
  const bool needs_ampere = sizeof(T) == 2 || kCompute == CUBLAS_COMPUTE_32F_FAST_TF32;
  if (needs_ampere && setup.card.capability < 80)
    throw ladder::Unsupported("it needs sm_80 or later");
  ladder::OwnedBlas blas = ladder::make_blas();
  // Or it may keep partial sums in bfloat16.
  ladder::check(cublasSetMathMode(blas.get(), CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  return [blas = std::move(blas)](const Gemm<T>& g, ladder::Stream stream) {
    multiply<T, float>(blas.get(), g, kCompute, stream);
  };
}

constexpr ladder::Kind kPeer = ladder::Kind::peer;

const ladder::AddVariant<Gemm<float>> in_float(
    {.name = "cublas", .change = "cublasGemmEx", .kind = kPeer, .flops = in_fp32},
    prepare<float, CUBLAS_COMPUTE_32F>);
const ladder::AddVariant<Gemm<float>> in_tf32({.name = "cublas_tf32",
                                               .parent = "cublas",
                                               .change = "on the tensor cores",
                                               .kind = kPeer,
                                               .flops = flops_in<&ladder::Flops::tensor_tf32>,
                                               .precision = ladder::Precision::tf32},
                                              prepare<float, CUBLAS_COMPUTE_32F_FAST_TF32>);
const ladder::AddVariant<Gemm<bfloat16>> in_bfloat16(
    {.name = "cublas", .change = "cublasGemmEx", .kind = kPeer, .flops = in_tensor_bf16},
    prepare<bfloat16, CUBLAS_COMPUTE_32F>);

template <class From, class To>
__global__ void convert(const From* from, To* to, std::int64_t count) {
  if (const std::int64_t i = ladder::thread_index(); i < count) to[i] = To(float(from[i]));
}

template <class T>
void in_double(const Gemm<T>& g, ladder::Stream stream) {
  const ladder::DeviceBuffer<double> a(g.m * g.k), b(g.k * g.n), c(g.m * g.n);
  convert<<<ladder::blocks_for(a.size(), 256), 256, 0, stream>>>(g.a, a.data(), a.size());
  convert<<<ladder::blocks_for(b.size(), 256), 256, 0, stream>>>(g.b, b.data(), b.size());
  multiply<double, double>(ladder::make_blas().get(), {a.data(), b.data(), c.data(), g.m, g.n, g.k},
                           CUBLAS_COMPUTE_64F, stream);
  convert<<<ladder::blocks_for(c.size(), 256), 256, 0, stream>>>(c.data(), g.c, c.size());
  ladder::check(cudaStreamSynchronize(stream));
}

const ladder::AddOracle<Gemm<float>> float_oracle(in_double<float>);
const ladder::AddOracle<Gemm<bfloat16>> bfloat16_oracle(in_double<bfloat16>);

}  // namespace
