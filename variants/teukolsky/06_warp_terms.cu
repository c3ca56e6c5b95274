// One row of `shared_step` is a single block on a single multiprocessor. Give each of a point's six
// terms a lane, and add them with shuffles: more threads, but each repeats the Gaussians. Watch:
// the grid size against smsp__inst_executed.
#include "variants/teukolsky/parts/kept_buffers.cuh"

namespace teukolsky {
namespace {

/// The power of two that holds six terms.
constexpr int kLanes = 8;

__global__ void lane_per_term(RowCall row, const double* grid, Value* out) {
  const Step<double>& step = step_of_block(row.constants, row.particle);
  const std::int64_t i = thread_index() / kLanes;
  const int term = threadIdx.x % kLanes;
  const bool inside = i < row.count;  // Lanes past the end stay for the shuffles.
  const double r = grid[row.first + (inside ? i : 0)];
  const Value sum = ladder::sum_lanes<1, kLanes>(one_term(row, step, r, term));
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
                          .place = ladder::Place::gpu_from_host},
                         prepare);

}  // namespace
}  // namespace teukolsky
