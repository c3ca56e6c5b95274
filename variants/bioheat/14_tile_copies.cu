// In skip_fixed every thread's copies queue up with the wavefront's shared-memory traffic and
// shuffles. Here Hopper's tensor memory accelerator brings whole tiles, past that queue, and fills
// in what lies outside the body. Watch: instructions, and the stall reasons.
#include "variants/bioheat/parts/fused/launcher.cuh"
#include "variants/bioheat/parts/fused/tile_copies.cuh"

namespace bioheat {
namespace {

using Passes = fused::Passes<fused::TileCopies>;

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return tile_copies(shapes, setup, {});
}

const AddVariant variant({.name = "tile_copies",
                          .parent = "skip_fixed",
                          .change = "tiles copied by the tensor memory accelerator",
                          .techniques = {"on_chip"},
                          .contender = true},
                         prepare);

}  // namespace

bool has_tile_copies(const ladder::Card& card) { return Passes::supported(card); }

Launcher tile_copies(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options) {
  return Passes::prepare(shapes, setup, options);
}

}  // namespace bioheat
