__global__ void one_each(float a, const float* x, const float* y, float* z, long n) {
  const long i = long{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) z[i] = a * x[i] + y[i];
}
