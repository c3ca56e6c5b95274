// A copy, and copies that are each slow for one planted reason, which `profile` must name.
#include <ladder/ladder.hpp>

namespace {

using ladder::Stream;

constexpr int kSize = 1 << 24, kBlock = 256;

struct Copy {
  static constexpr auto problem = "causes";
  const float* x;
  float* y;

  static Copy bind(const ladder::Call& call) {
    return {call.input<float>("x").data, call.output<float>("y").data};
  }
  /// No input makes `waste` infinite, but the compiler cannot know, and so keeps the work.
  __device__ void copy(int i, float waste = 0) const { y[i] = isinf(waste) ? waste : x[i]; }
};

const ladder::AddProblem problem({
    .name = Copy::problem,
    .inputs = {{"x", {ladder::type_of<float>}, {kSize}}},
    .outputs = {{"y", ladder::type_of<float>, {kSize}}},
    .cases = {{"large"}},
    .reference =
        [](const ladder::Instance& in) { return ladder::Arrays{{"y", in.inputs.at("x")}}; },
});

__device__ int thread() { return blockIdx.x * kBlock + threadIdx.x; }

__global__ void plain(Copy c) {
  reinterpret_cast<float4*>(c.y)[thread()] = reinterpret_cast<const float4*>(c.x)[thread()];
}

__global__ void uncoalesced(Copy c) {
  const int i = thread();
  c.copy(i, c.x[i % 4096 * 4096 + i / 4096]);
}

__device__ float sum_down_a_column(float value, int stride) {
  __shared__ volatile float tile[32 * 32];
  for (int i = threadIdx.x; i < 32 * 32; i += kBlock) tile[i] = value;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += tile[threadIdx.x % 32 * stride + k];
  return sum;
}

__global__ void bank_conflicts(Copy c) { c.copy(thread(), sum_down_a_column(c.x[thread()], 32)); }

/// It has bank conflicts too, which are not what holds it back.
__global__ void small_grid(Copy c) {
  for (int i = thread(); i < kSize; i += gridDim.x * kBlock)
    c.copy(i, sum_down_a_column(c.x[i], 4));
}

// A multiprocessor of the data-centre cards holds 2,048 threads, and any holds 1,024.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr int kResidentBlocks = 8;
#else
constexpr int kResidentBlocks = 4;
#endif

__global__ void __launch_bounds__(kBlock, kResidentBlocks) spills(Copy c) {
  constexpr int kLive = 384 / kResidentBlocks;  // Half as many again as a thread has registers.
  float values[kLive];
#pragma unroll
  for (int k = 0; k < kLive; ++k) values[k] = c.x[thread()] / 64 * k;
#pragma unroll 1
  for (int pass = 0; pass < 4; ++pass) {
#pragma unroll
    for (int k = 0; k < kLive; ++k) values[k] *= values[(k + 7) % kLive];
  }
  float sum = 0;
#pragma unroll
  for (const float value : values) sum += value;
  c.copy(thread(), sum);
}

__global__ void divergence(Copy c) {
  float value = c.x[thread()] / 2;
  for (int left = threadIdx.x % 16 == 0 ? 400 : 4; left > 0; --left) value = value * value - 0.5F;
  c.copy(thread(), value);
}

__device__ float total;

__global__ void atomics(Copy c) {
  if (thread() % 16 == 0) atomicAdd(&total, c.x[thread()]);
  c.copy(thread());
}

template <auto kKernel, int kBlocks = kSize / kBlock>
void launch(const Copy& c, Stream stream) {
  kKernel<<<kBlocks, kBlock, 0, stream>>>(c);
}

const ladder::AddVariant<Copy> variants[] = {{{"plain"}, launch<plain, kSize / kBlock / 4>},
                                             {{"uncoalesced", "plain"}, launch<uncoalesced>},
                                             {{"bank_conflicts", "plain"}, launch<bank_conflicts>},
                                             {{"small_grid", "plain"}, launch<small_grid, 32>},
                                             {{"spills", "plain"}, launch<spills>},
                                             {{"divergence", "plain"}, launch<divergence>},
                                             {{"atomics", "plain"}, launch<atomics>}};

}  // namespace
