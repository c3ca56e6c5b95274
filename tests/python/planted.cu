extern "C" __global__ void twice(const float* __restrict__ x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 2 * x[i];
}

__global__ void stray(float* y) { y[1LL << 40] = 1; }

__global__ void forever(volatile float* y, bool loops) {
  while (loops) y[0] = 1;
}
