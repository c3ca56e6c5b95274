// byte_quads fetches each plane three times from L2, for blocks above and below. Here a thread
// climbs a column and keeps those planes in registers. Watch: instructions and long-scoreboard
// stalls.
#include "variants/bioheat/parts/columns.cuh"

namespace bioheat {
namespace {

__global__ void step_by_column(Step step, Body body, Tiling tiling) {
  advance_column(step, body, tiling, blockIdx.x);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return step_then_search(shapes, setup, step_by_column, column_tiling(shapes.grid, setup.card));
}

const AddVariant variant({.name = "register_tile",
                          .parent = "byte_quads",
                          .change = "three planes in registers, marching along z",
                          .techniques = {"on_chip"}},
                         prepare);

}  // namespace
}  // namespace bioheat
