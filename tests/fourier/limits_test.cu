// Past 2^31 elements, a variant is right or refuses at once.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ladder/random.hpp"
#include "variants/fourier/parts/device.cuh"
#include "variants/fourier/parts/nufft/stages.cuh"
#include "variants/fourier/parts/solvers.hpp"
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

using Prepare = Launcher (*)(const Args&, const ladder::Setup&);

constexpr std::int64_t kPastInt = (std::int64_t{1} << 31) + 1001;
/// The atoms that have any weight. They are spread evenly, from the first atom to the last.
constexpr int kHeavy = 64;

Launcher nufft_in_float(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(shapes, setup, {staged_sort, gather, pruned_fft, chained_launch});
}

Args shapes_of(std::int64_t atoms, const Index& grid) {
  return {.atoms = atoms,
          .grid = grid,
          .kmin = {0.3, -0.2, 0.1},
          .kstep = {1, 1, 1},
          .tolerance = 1e-4,
          .weighted = true};
}

__host__ __device__ float coordinate(std::int64_t atom, int axis) {
  return static_cast<float>(ladder::scramble(kAxes * atom + axis) >> 40) * 0x1p-24F;
}

__host__ __device__ std::int64_t heavy_atom(int i, std::int64_t atoms) {
  return i * (atoms - 1) / (kHeavy - 1);
}

__global__ void make_points(float* points, std::int64_t atoms) {
  const std::int64_t atom = thread_index();
  for (int axis = 0; axis < kAxes && atom < atoms; ++axis) {
    points[kAxes * atom + axis] = coordinate(atom, axis);
  }
}

__global__ void make_heavy(double* weights, std::int64_t atoms) {
  weights[heavy_atom(threadIdx.x, atoms)] = 1;
}

Complex<double> exact_sum(Args args, const Index& k) {
  Complex<double> sum{};
  for (int i = 0; i < kHeavy; ++i) {
    const std::int64_t atom = heavy_atom(i, args.atoms);
    const float point[] = {coordinate(atom, 0), coordinate(atom, 1), coordinate(atom, 2)};
    const Args one{.points = point, .kmin = args.kmin, .kstep = args.kstep};
    sum += one.term<double>(0, k);
  }
  return sum;
}

/// Holds sums from the first k to the last to the check's bound on any one error.
void expect_right(Prepare prepare, Args args) {
  constexpr std::size_t kNeededBytes = std::size_t{64} << 30;
  std::size_t free_bytes = 0, all_bytes = 0;
  if (cudaMemGetInfo(&free_bytes, &all_bytes) != cudaSuccess || free_bytes < kNeededBytes) {
    GTEST_SKIP() << "no GPU with 64 GiB free";
  }
  const DeviceBuffer<float> points(kAxes * args.atoms);
  const DeviceBuffer<double> weights(args.atoms);
  const DeviceBuffer<Complex<float>> sums(volume(args.grid));
  make_points<<<blocks_for(args.atoms, kBlock), kBlock>>>(points.data(), args.atoms);
  clear(weights, nullptr);
  clear(sums, nullptr);
  make_heavy<<<1, kHeavy>>>(weights.data(), args.atoms);
  const Launcher launcher = prepare(args, {.card = ladder::current_card()});
  args.points = points.data();
  args.weights = weights.data();
  args.sums = sums.data();
  launcher(args, nullptr);

  constexpr int kSamples = 100;
  for (int i = 0; i <= kSamples; ++i) {
    const std::int64_t flat = i * (sums.size() - 1) / kSamples;
    Complex<float> sum{};
    check(cudaMemcpy(&sum, sums.data() + flat, sizeof(sum), cudaMemcpyDeviceToHost));
    const Complex<double> miss = sum.as<double>() - exact_sum(args, unflatten(flat, args.grid));
    ASSERT_LE(std::hypot(miss.re, miss.im), 10 * args.tolerance * kHeavy) << "at " << flat;
  }
}

Launcher best(const Args& shapes, const ladder::Setup& setup) {
  return quickest(methods(shapes, setup), setup);
}

TEST(FourierLimits, BestIsRightWithMoreAtomsThanAnIntCounts) {
  expect_right(best, shapes_of(kPastInt, {4, 3, 2}));
}

TEST(FourierLimits, BestIsRightWithMoreSumsThanAnIntCounts) {
  expect_right(best, shapes_of(kHeavy, {1301, 1299, 1297}));
}

TEST(FourierLimits, TheNufftsAreRightWithMoreCoordinatesThanAnIntCounts) {
  for (const Prepare prepare : {nufft_in_float, sorted_double}) {
    expect_right(prepare, shapes_of(kPastInt / kAxes, {128, 120, 110}));
  }
}

TEST(FourierLimits, TheNufftIsRightWithMoreFineCellsThanAnIntCounts) {
  expect_right(nufft_in_float, shapes_of(kHeavy, {1001, 999, 997}));
}

TEST(FourierLimits, TheSortsRefuseMoreAtomsThanAnIntCounts) {
  for (const Prepare prepare : {nufft_in_float, sorted_double}) {
    EXPECT_THAT([&] { prepare(shapes_of(kPastInt, {64, 64, 64}), {}); },
                testing::ThrowsMessage<ladder::Unsupported>(
                    testing::HasSubstr("counts atoms in 32 bits, up to 2147479551")));
  }
}

}  // namespace
}  // namespace fourier
