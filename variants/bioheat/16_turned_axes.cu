// tile_copies lays its 64 × 32 tiles across x and y, whatever the body: where one of those is short
// or just over a whole number of tiles, much of each tile is idle. Here the body is first turned so
// that it fills them, if that saves more than turning costs. Watch: instructions executed.
#include "variants/bioheat/parts/estimates.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return tile_copies(shapes, setup, {.order = estimate_fused(shapes, setup.card).order});
}

const AddVariant variant({.name = "turned_axes",
                          .parent = "tile_copies",
                          .change = "the body turned to fill the tiles",
                          .contender = true},
                         prepare);

}  // namespace
}  // namespace bioheat
