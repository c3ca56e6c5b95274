// A quad of lanes sums atoms' terms over a patch of k, held in its registers. Two values of k that
// lie d either side of a strip's middle share their work. With m an atom's term at the middle and
// a its angle for one step,
//
//     C = sum of m cos(a d),   S = sum of m sin(a d),   sums[middle +- d] = C +- i S
//
// C and S are a complex matrix times a real one, which is half the arithmetic of a complex product.
// All patches have the same real matrix, and each takes one sine and cosine an atom for its m.
#pragma once

#include "variants/fourier/parts/double_mma.cuh"
#include "variants/fourier/parts/product/tiling.hpp"

namespace fourier {

struct WeightedAtom {
  Phases phases;
  double weight;
};

template <int kStrips, int kBlocks>
class PatchSum {
 public:
  static constexpr int kValues = kStrips * kBlocks * 4;
  /// The distances d in a strip.
  static constexpr int kPairs = kBlocks * kBlockLength / 2;

  /// An atom as every patch sees it.
  struct Factors {
    /// Shifted, so that a patch's corner gives the phase at the middle of its first strip.
    Phases phases;
    Complex<double> to_next_strip;
    /// cos(a d) and sin(a d) for each d in turn.
    Complex<double> waves[kPairs];
    double weight;
    double padding_against_bank_conflicts[5];
  };

  /// Shared memory, one for each warp.
  using Scratch = Factors[kWarpSize];

  __device__ PatchSum(const Tiling& tiling, std::int64_t tile)
      : tiling_(tiling), corner_(tiling.corner(tile * kPatchesPerTile + quad_index())) {}

  /// Adds atom(0), ..., atom(count - 1). Called by a whole warp.
  template <class GetAtom>
  __device__ void add(int count, Scratch& scratch, const GetAtom& atom) {
    const int lane = threadIdx.x % kWarpSize;
    for (int done = 0; done < count; done += kWarpSize) {
      make_factors(done + lane < count ? atom(done + lane) : WeightedAtom{}, scratch[lane]);
      __syncwarp();
      // Unrolled, one step's sine overlaps the products of the step before.
#pragma unroll 2
      for (int i = 0; i < min(kWarpSize, count - done); i += kMmaDepth) {
        add_step(scratch[i + quad_lane()]);
      }
      __syncwarp();
    }
  }

  /// Writes this lane's sums, as far as they lie within the grid.
  __device__ void store(Complex<float>* sums, const Index& grid) const {
    const auto put = [&](int strip, int index, Complex<double> sum) {
      const Index k = tiling_.k_at(corner_, strip, index);
      if (k[0] >= grid[0] || k[1] >= grid[1] || k[2] >= grid[2]) return;
      sums[flatten(k, grid)] = sum.as<float>();
    };
#pragma unroll
    for (int strip = 0; strip < kStrips; ++strip) {
#pragma unroll
      for (int b = 0; b < kBlocks; ++b) {
        const auto [c_re, s_re, c_im, s_im] = sums_[strip][b];
        const int pair = b * kBlockLength / 2 + quad_lane();
        put(strip, kPairs + pair, {c_re - s_im, c_im + s_re});
        put(strip, kPairs - 1 - pair, {c_re + s_im, c_im - s_re});
      }
    }
  }

  __device__ double& value(int i) { return sums_[i / 4 / kBlocks][i / 4 % kBlocks][i % 4]; }

 private:
  __device__ void make_factors(const WeightedAtom& atom, Factors& factors) const {
    const Phases steps{.step = atom.phases.step};
    const double along = steps.at(tiling_.along);
    factors.phases = {atom.phases.first + (kPairs - 0.5) * along, steps.step};
    factors.weight = atom.weight;
    if (kStrips > 1) factors.to_next_strip = phasor<double>(steps.at(tiling_.across));
    Complex<double> wave = phasor<double>(along / 2);
    const Complex<double> to_next_pair = wave * wave;
#pragma unroll
    for (Complex<double>& stored : factors.waves) {
      stored = wave;
      wave = wave * to_next_pair;
    }
  }

  /// The four lanes of every quad give the same four atoms.
  __device__ void add_step(const Factors& atom) {
    const double* const columns = reinterpret_cast<const double*>(atom.waves) + quad_index();
    Complex<double> middle = phasor<double>(atom.phases.at(corner_)) * atom.weight;
#pragma unroll
    for (int strip = 0; strip < kStrips; ++strip) {
      if (strip > 0) middle = middle * atom.to_next_strip;
#pragma unroll
      for (int b = 0; b < kBlocks; ++b) {
        multiply_add(middle.re, middle.im, columns[b * kBlockLength], sums_[strip][b]);
      }
    }
  }

  const Tiling& tiling_;
  Index corner_;
  double sums_[kStrips][kBlocks][4] = {};
};

}  // namespace fourier
