// The update of four voxels along x by one thread, on the padded grid with byte labels.
#pragma once

#include "variants/bioheat/parts/device_run.cuh"

namespace bioheat {

inline constexpr dim3 kQuadBlock(16, 8);

/// The voxels that a block of quads covers in `planes` planes.
inline int3 quad_box(int planes) { return make_int3(kQuadBlock.x * kQuad, kQuadBlock.y, planes); }

struct Voxels {
  Quad<float> rise;
  Quad<std::uint8_t> labels;
};

/// Positions beyond an outer face give the nearest quad.
__device__ inline Voxels load_voxels(const Step& step, const Body& body, int x, int y, int z) {
  const Grid& grid = step.grid;
  const std::int64_t i = grid.at(min(max(x, 0), grid.pitch - kQuad), min(max(y, 0), grid.ny - 1),
                                 min(max(z, 0), grid.nz - 1));
  return {load_quad(step.now + i), load_quad(body.labels + i)};
}

/// The stencil of voxel `e` of a quad that starts at `x`.
template <class T>
__device__ Stencil<T> stencil_in(const Stencil<Voxels>& quads, Quad<T> Voxels::* field, int e,
                                 int x, int nx) {
  const Quad<T>& centre = quads.centre.*field;
  const T left = e > 0 ? centre[e - 1] : (quads.before[0].*field)[kQuad - 1];
  const T right = e < kQuad - 1 ? centre[e + 1] : (quads.after[0].*field)[0];
  return {
      centre[e],
      {x + e > 0 ? left : centre[e], (quads.before[1].*field)[e], (quads.before[2].*field)[e]},
      {x + e < nx - 1 ? right : centre[e], (quads.after[1].*field)[e], (quads.after[2].*field)[e]}};
}

/// Stores the next values of the quad at `at`, and returns their highest temperature if it may be
/// the hottest. `beside` gives the quad at an offset in x and y within the same plane.
template <class Beside>
__device__ float advance_quad(const Step& step, const Body& body, int3 at, const Voxels& below,
                              const Voxels& centre, const Voxels& above, Beside beside) {
  const Stencil<Voxels> quads = {
      centre, {beside(-kQuad, 0), beside(0, -1), below}, {beside(kQuad, 0), beside(0, 1), above}};
  const std::int64_t i = step.grid.at(at.x, at.y, at.z);
  const Quad<float> heat = load_quad(step.heat + i);
  const float margin = step.margin();
  Quad<float> next;
#pragma unroll
  for (int e = 0; e < kQuad; ++e) {
    const int nx = step.grid.nx;
    const Coefficients around =
        body.tables.look_up(stencil_in(quads, &Voxels::labels, e, at.x, nx));
    const float advanced = advance(stencil_in(quads, &Voxels::rise, e, at.x, nx), heat[e], around,
                                   body.tables.weights);
    next[e] = at.x + e < nx ? advanced : centre.rise[e];
  }
  store_quad(step.next + i, next);
  return highest(next) > margin ? highest(next + load_quad(step.base + i)) : -INFINITY;
}

/// The launcher of a kernel that takes one step and leaves `hottest` to a second kernel.
inline Launcher step_then_search(const Args& shapes, const ladder::Setup& setup,
                                 void (*kernel)(Step, Body, Tiling), const Tiling& tiling) {
  return step_by_step(DeviceRun::padded(shapes, setup),
                      [=, body = DeviceBody(shapes)](const Step& step, Stream stream) {
                        kernel<<<tiling.count, kQuadBlock, 0, stream>>>(step, body.get(), tiling);
                        search_hottest(step, stream);
                      });
}

}  // namespace bioheat
