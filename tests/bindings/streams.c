#include "expect.h"
#include "tests.h"

#ifdef WITH_CUDA
#include <cuda_runtime.h>

ladder_stream make_stream(void) {
  cudaStream_t stream = NULL;
  if (with_gpu) EXPECT(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  return stream;
}

void wait_for(ladder_stream stream) {
  if (with_gpu) EXPECT(cudaStreamSynchronize(stream) == cudaSuccess);
}

void destroy_stream(ladder_stream stream) {
  if (with_gpu) EXPECT(cudaStreamDestroy(stream) == cudaSuccess);
}
#else
ladder_stream make_stream(void) { return NULL; }
void wait_for(ladder_stream stream) { (void)stream; }
void destroy_stream(ladder_stream stream) { (void)stream; }
#endif
