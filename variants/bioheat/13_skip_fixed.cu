// fused_steps spends as long on the air around a head as on the head. Here the columns are cut back
// at prepare time to the voxels that can change. Watch: instructions, on `head`.
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return fused_steps(shapes, setup, {.skip_fixed = true});
}

const AddVariant variant({.name = "skip_fixed",
                          .parent = "fused_steps",
                          .change = "planes of a tile that are all fixed are left out",
                          .contender = true},
                         prepare);

}  // namespace
}  // namespace bioheat
