// A block marches its tile up through a piece of the body, feeding planes to the wavefront.
//
// `Copies` brings the planes into shared memory, kStages ahead: request(stage, z) starts a copy,
// and await(stage) returns once this thread can read its patch of the oldest.
#pragma once

#include "ladder/chain.cuh"
#include "variants/bioheat/parts/fused/wavefront.cuh"
#include "variants/bioheat/parts/hottest.cuh"

namespace bioheat::fused {

/// A long run's base, which `hottest` needs at every level. No register is free for it, so each
/// thread parks its patch here until the plane has left the wavefront.
template <int kDepth>
class BasePlanes {
 public:
  __device__ Quad<float>& at(int z, int row) {
    return patches_[(z + kPlanes) % kPlanes][row][threadIdx.x];
  }

  __device__ Patch plus(int z, Patch change) {
    for (int row = 0; row < kRows; ++row) change[row] = change[row] + at(z, row);
    return change;
  }

 private:
  static constexpr unsigned kPlanes = kDepth + 1;

  Quad<float> patches_[kPlanes][kRows][kThreads];
};

template <int kDepth, class Copies>
struct Shared {
  Stage stages[kStages];
  typename Wavefront<kDepth>::Shared wavefront;
  typename Copies::Shared copies;
  BasePlanes<kDepth> base;

  /// A short run leaves out `base`.
  static std::size_t bytes(bool based) { return sizeof(Shared) - (based ? 0 : sizeof(base)); }
};

/// What a thread owns of its patch: it stores those results, and they alone count for `hottest`.
class OwnedVoxels {
 public:
  __device__ OwnedVoxels(const Piece& piece, const Grid& grid) : grid_(grid), planes_(piece.z) {
    const auto [x, y] = patch_corner(piece);
    offset_ = grid.pitch * y + x;
    for (int row = 0; row < kRows; ++row) {
      owned_[row] = piece.x.contains(x) && piece.y.contains(y + row);
      hottest_[row] = -INFINITY;
    }
  }

  __device__ void store(float* volume, int z, const Patch& patch) const {
    float* const plane = volume + grid_.at(0, 0, z);
    for (int row = 0; row < kRows; ++row) {
      if (owned_[row] && planes_.contains(z))
        store_quad(plane + offset_ + row * grid_.pitch, patch[row]);
    }
  }

  /// An addition, where a test would split the loop into branches.
  __device__ void track(int z, const Patch& rise) {
    const float penalty = planes_.contains(z) ? 0 : -INFINITY;
    for (int row = 0; row < kRows; ++row) {
      hottest_[row] = fmaxf(hottest_[row], highest(rise[row]) + penalty);
    }
  }

  __device__ float hottest() const {
    return fmaxf(owned_[0] ? hottest_[0] : -INFINITY, owned_[1] ? hottest_[1] : -INFINITY);
  }

 private:
  Grid grid_;
  Span planes_;
  int offset_;
  bool owned_[kRows];
  float hottest_[kRows];
};

/// kBased is for a long run, which steps the change from `step.base`.
template <int kDepth, bool kBased, class Copies>
__global__ void __launch_bounds__(kThreads, 1)
    take_steps(Pass pass, const __grid_constant__ typename Copies::Sources sources) {
  extern __shared__ __align__(128) char memory[];
  auto& shared = *reinterpret_cast<Shared<kDepth, Copies>*>(memory);
  const Piece piece = pass.pieces[blockIdx.x];
  const Span planes = planes_for(piece.z, kDepth);
  Copies copies(shared.copies, shared.stages, sources, pass, piece, planes.end);
  ladder::await_previous_kernel();
  for (int stage = 0; stage < kStages; ++stage) copies.request(stage, planes.begin + stage);
  Wavefront<kDepth> wavefront(shared.wavefront, pass);
  OwnedVoxels mine(piece, pass.step.grid);

  static_assert(kUnroll % kStages == 0);
#pragma unroll 1
  for (int group = planes.begin; group < planes.end; group += kUnroll) {
    // Unrolled, handing coefficients on is a renaming of registers and not a copy.
#pragma unroll
    for (int i = 0; i < kUnroll; ++i) {
      const int z = group + i, stage = i % kStages;
      copies.await(stage);
      const Stage& arrived = shared.stages[stage];
      Patch rise, heat;
      Codes codes[kRows];
      for (int row = 0; row < kRows; ++row) {
        rise[row] = arrived.rise[Stage::mine(row)];
        heat[row] = arrived.heat[Stage::mine(row)];
        codes[row] = arrived.codes[Stage::mine(row)];
      }
      if (kBased) {
        for (int row = 0; row < kRows; ++row) {
          shared.base.at(z, row) = arrived.extra[Stage::mine(row)];
        }
      } else if (pass.opening) {
        for (int row = 0; row < kRows; ++row) {
          const Quad<float> sink = arrived.extra[Stage::mine(row)];
          for (int e = 0; e < kQuad; ++e) {
            rise[row][e] -= pass.step.offset;
            heat[row][e] -= sink[e];
          }
        }
        mine.store(pass.step.heat, z, heat);
        mine.track(z, rise);
      }
      __syncthreads();
      copies.request(stage, z + kStages);

      Patch result = wavefront.advance(rise, heat, codes, [&](int level, const Patch& next) {
        const int plane = z - 1 - level;
        mine.track(plane, kBased ? shared.base.plus(plane, next) : next);
      });
      for (Quad<float>& row : result.rows) {
        for (float& value : row.values) value += pass.offset;
      }
      mine.store(pass.step.next, z - kDepth, result);
    }
  }
  copies.finish();
  report_hottest(pass.step, mine.hottest());
}

}  // namespace bioheat::fused
