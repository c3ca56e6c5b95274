// The functions of cuFFT that the built-in variants call. Linked in its place, they let `ladder`
// start on a machine without it.
#include <cufft.h>

#include "gpu/lazy_library.hpp"

namespace {

const ladder::LazyLibrary& fft() {
  static const ladder::LazyLibrary library("cufft", CUFFT_VER_MAJOR, LADDER_CUDA_LIBRARIES);
  return library;
}

}  // namespace

cufftResult cufftCreate(cufftHandle* plan) { return LADDER_LAZY(fft(), cufftCreate)(plan); }

cufftResult cufftDestroy(cufftHandle plan) { return LADDER_LAZY(fft(), cufftDestroy)(plan); }

cufftResult cufftSetAutoAllocation(cufftHandle plan, int automatic) {
  return LADDER_LAZY(fft(), cufftSetAutoAllocation)(plan, automatic);
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return LADDER_LAZY(fft(), cufftSetStream)(plan, stream);
}

cufftResult cufftSetWorkArea(cufftHandle plan, void* area) {
  return LADDER_LAZY(fft(), cufftSetWorkArea)(plan, area);
}

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long* extents,
                                long long* in_extents, long long in_stride, long long in_distance,
                                long long* out_extents, long long out_stride,
                                long long out_distance, cufftType type, long long batch,
                                size_t* bytes) {
  return LADDER_LAZY(fft(), cufftMakePlanMany64)(plan, rank, extents, in_extents, in_stride,
                                                 in_distance, out_extents, out_stride, out_distance,
                                                 type, batch, bytes);
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction) {
  return LADDER_LAZY(fft(), cufftExecC2C)(plan, in, out, direction);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out,
                         int direction) {
  return LADDER_LAZY(fft(), cufftExecZ2Z)(plan, in, out, direction);
}
