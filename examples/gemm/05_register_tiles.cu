// `shared_tiles` makes two shared loads for each multiply-add. Here a thread keeps 8 by 8 sums in
// registers, so that 16 loads serve 64 multiply-adds. From here on the sizes must fill whole tiles.
// The sizes are knobs, for `gemm tune --variant register_tiles`.
#include <ladder/tunable.cuh>

#include "gemm.hpp"

namespace {

template <int kTile, int kDepth, int kRows, int kColumns,
          int kThreads = kTile * kTile / (kRows * kColumns)>
__global__ void __launch_bounds__(kThreads) register_tiles(Gemm<float> g) {
  __shared__ float a[kTile][kDepth], b[kDepth][kTile];
  const std::int64_t top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  const int row = threadIdx.x / (kTile / kColumns) * kRows;
  const int column = threadIdx.x % (kTile / kColumns) * kColumns;
  float sums[kRows][kColumns] = {};
  for (std::int64_t first = 0; first < g.k; first += kDepth) {
    for (int i = threadIdx.x; i < kTile * kDepth; i += kThreads) {
      a[i / kDepth][i % kDepth] = g.a[(top + i / kDepth) * g.k + first + i % kDepth];
      b[i / kTile][i % kTile] = g.b[(first + i / kTile) * g.n + left + i % kTile];
    }
    __syncthreads();
    for (int i = 0; i < kDepth; ++i) {
      for (int y = 0; y < kRows; ++y) {
        for (int x = 0; x < kColumns; ++x) sums[y][x] += a[row + y][i] * b[i][column + x];
      }
    }
    __syncthreads();
  }
  for (int y = 0; y < kRows; ++y) {
    for (int x = 0; x < kColumns; ++x) g.c[(top + row + y) * g.n + left + column + x] = sums[y][x];
  }
}

#ifndef __CUDACC_RTC__  // The run-time compiler sees only the kernel.

const ladder::Tunable<register_tiles<128, 8, 8, 8>> tunable(
    "05_register_tiles.cu", "register_tiles<tile, depth, rows, columns>");

unsigned threads(const ladder::Parameters& p) {
  return p.integer("tile") * p.integer("tile") / (p.integer("rows") * p.integer("columns"));
}

ladder::Launcher<Gemm<float>> prepare(const Gemm<float>&, const ladder::Setup& setup) {
  return [kernel = tunable.at(setup), tile = setup.knobs.integer("tile"),
          block = threads(setup.knobs)](const Gemm<float>& g, ladder::Stream stream) {
    kernel({dim3(g.n / tile, g.m / tile), block, 0, stream}, g);
  };
}

const ladder::AddVariant<Gemm<float>> variant(
    {.name = "register_tiles",
     .parent = "shared_tiles",
     .change = "8 by 8 sums in each thread",
     .knobs = {ladder::knob("tile", 128, {32, 64, 128}), ladder::knob("depth", 8, {4, 8, 16, 32}),
               ladder::knob("rows", 8, {2, 4, 8, 16}), ladder::knob("columns", 8, {2, 4, 8, 16})},
     .flops = in_fp32,
     .needs = {{"m", 128}, {"n", 128}, {"k", 32}},
     .constraint = [](const auto& p) { return threads(p) >= 64 && threads(p) <= 1024; },
     .kernels = {tunable}},
    prepare);

#endif

}  // namespace
