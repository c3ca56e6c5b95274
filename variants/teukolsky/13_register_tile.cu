// `separable` reads 16 bytes of F for each 16 that it writes. F does not depend on time, so a
// thread keeps a few angles of it in registers and writes several steps. Watch: the sectors loaded
// (l1tex__t_sectors_pipe_lsu_mem_global_op_ld).
#include "variants/teukolsky/parts/tiles.cuh"
#include "variants/teukolsky/parts/top_variants.hpp"

namespace teukolsky {
namespace {

constexpr int kAngles = 4;

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return register_tile(shapes, static_cast<int>(setup.knobs.integer("tile_steps")));
}

const AddVariant variant({.name = "register_tile",
                          .parent = "separable",
                          .change = "F stays in registers for several steps",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .knobs = {{.name = "tile_steps",
                                     .value = kStepsPerTile,
                                     .help = "the time steps that a block writes",
                                     .minimum = 1,
                                     .maximum = kMaxTileSteps}}},
                         prepare);

}  // namespace

Launcher register_tile(const Args& shapes, int steps_per_tile) {
  return tables_then_tiles<kAngles>(shapes, steps_per_tile);
}

}  // namespace teukolsky
