// A block marches its tile up through a piece of the body, feeding planes to the wavefront.
//
// `Copies` brings the planes in, kStages ahead: request(stage, z) sets one on its way, and
// take(stage, z) gives this thread's patch of the oldest.
#pragma once

#include "ladder/chain.cuh"
#include "variants/bioheat/parts/fused/hottest_voxel.cuh"
#include "variants/bioheat/parts/fused/wavefront.cuh"

namespace bioheat::fused {

template <int kDepth, bool kOpening, class Copies>
struct Shared {
  typename Copies::Shared copies;
  typename Wavefront<kDepth, kOpening>::Shared wavefront;
};

template <int kDepth, bool kOpening, class Copies>
__global__ void __launch_bounds__(kThreads, 1)
    take_steps(const __grid_constant__ Pass pass,
               const __grid_constant__ typename Copies::Sources sources) {
  extern __shared__ __align__(128) char memory[];
  auto& shared = *reinterpret_cast<Shared<kDepth, kOpening, Copies>*>(memory);
  const Piece piece = pass.pieces[blockIdx.x];
  const Span planes = planes_for(piece.z, kDepth);
  Copies copies(shared.copies, sources, pass.step.grid, piece, planes.end,
                kOpening && pass.has_sink);
  ladder::await_previous_kernel();
  for (int stage = 0; stage < kStages; ++stage) copies.request(stage, planes.begin + stage);
  Wavefront<kDepth, kOpening> wavefront(shared.wavefront, pass);
  const OwnedVoxels mine(piece, pass.step.grid);
  HottestVoxel hottest(pass, piece, mine);

  static_assert(kUnroll % kStages == 0);
#pragma unroll 1
  for (int group = planes.begin; group < planes.end; group += kUnroll) {
    // Unrolled, handing coefficients on is a renaming of registers and not a copy.
#pragma unroll
    for (int i = 0; i < kUnroll; ++i) {
      const int z = group + i, stage = i % kStages;
      hottest.expect(z);
      Arrival arrival = copies.take(stage, z);
      if (kOpening) {
        for (Quad<float>& row : arrival.rise.rows) {
          for (float& value : row.values) value -= pass.blood;
        }
      }
      __syncthreads();
      copies.request(stage, z + kStages);

      Patch rises[kDepth];
      wavefront.advance(arrival, rises);
      if (kOpening) mine.store(pass.step.heat, z - 1, wavefront.imbalance());
      hottest.track(z, rises);
      mine.store(pass.step.next, z - kDepth, rises[kDepth - 1]);
    }
  }
  copies.finish();
  hottest.report();
}

}  // namespace bioheat::fused
