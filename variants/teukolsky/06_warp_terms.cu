// One row of `shared_step` is a single block on a single multiprocessor. Give each of a point's six
// terms a lane, and add them with shuffles: more threads, but each repeats the Gaussians. Watch:
// the grid size against smsp__inst_executed.
#include "variants/teukolsky/parts/kept_buffers.cuh"

namespace teukolsky {
namespace {

/// The power of two that holds six terms.
constexpr int kLanes = 8;

/// Term number `term` of the six, without F; zero for any other number.
__device__ Value one_term(const RowCall& row, const Step<double>& step, double r, int term) {
  const Gaussian<double> g = gaussian(r - step.rp, 1 / row.constants.wr);
  const Gaussian<double> h = gaussian(row.th - step.tp, 1 / row.constants.wt);
  if (term == 0) return step.c.c00 * (g.d0 * h.d0);
  if (term == 1) return step.c.c10 * (g.d1 * h.d0);
  if (term == 2) return step.c.c01 * (g.d0 * h.d1);
  if (term == 3) return step.c.c20 * (g.d2 * h.d0);
  if (term == 4) return step.c.c11 * (g.d1 * h.d1);
  if (term == 5) return step.c.c02 * (g.d0 * h.d2);
  return {0, 0};
}

__global__ void lane_per_term(RowCall row, const double* grid, Value* out) {
  const Step<double>& step = step_of_block(row.constants, row.particle);
  const std::int64_t i = thread_index() / kLanes;
  const int term = threadIdx.x % kLanes;
  const bool inside = i < row.count;  // Lanes past the end stay for the shuffles.
  const double r = grid[row.first + (inside ? i : 0)];
  Value sum = one_term(row, step, r, term);
  for (int distance = 1; distance < kLanes; distance *= 2) {
    sum += {__shfl_xor_sync(ladder::kFullWarp, sum.re, distance),
            __shfl_xor_sync(ladder::kFullWarp, sum.im, distance)};
  }
  if (inside && term == 0) out[i] = field_factor(row.constants, r, row.th) * sum;
}

void launch_row(const RowCall& row, const double* grid, Value* out, Stream stream) {
  const unsigned blocks = ladder::blocks_for(row.count * kLanes, kBlock);
  lane_per_term<<<blocks, kBlock, 0, stream>>>(row, grid, out);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return with_kept_buffers(shapes, launch_row);
}

const AddVariant variant({.name = "warp_terms",
                          .parent = "shared_step",
                          .change = "a lane per term, reduced across the warp",
                          .techniques = {"reduction"},
                          .place = ladder::Place::gpu_from_host,
                          .sources = {"03_kept_buffers.cu", "parts/row_call.hpp",
                                      "parts/device.cuh"}},
                         prepare);

}  // namespace
}  // namespace teukolsky
