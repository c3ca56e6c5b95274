// A step moves 13 bytes a voxel however it is written, so the variants so far share one roofline.
// Here a tile takes several steps on one trip through the chip, recomputing a halo, and a face's
// conductance comes from two resistances in place of a table of pairs. Watch: DRAM bytes.
#include "variants/bioheat/parts/fused/launcher.cuh"
#include "variants/bioheat/parts/fused/thread_copies.cuh"

namespace bioheat {
namespace {

using Passes = fused::Passes<fused::ThreadCopies>;

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const auto depth = static_cast<int>(setup.knobs.integer("depth"));
  return fused_steps(shapes, setup, {.depth = depth, .skip_fixed = false});
}

const AddVariant variant({.name = "fused_steps",
                          .parent = "fused_hottest",
                          .change = "three steps in one pass over memory",
                          .techniques = {"on_chip", "kernel_loop"},
                          .knobs = {{.name = "depth",
                                     .value = fused::kMostDepth,
                                     .help = "steps a pass",
                                     .minimum = 1,
                                     .maximum = fused::kMostDepth}}},
                         prepare);

}  // namespace

bool has_fused_steps(const ladder::Card& card) { return Passes::supported(card); }

Launcher fused_steps(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options) {
  return Passes::prepare(shapes, setup, options);
}

}  // namespace bioheat
