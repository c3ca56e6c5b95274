// `shared_tile` still makes two loads for four multiply-adds. Here a thread sums several
// consecutive frames, which share each tap and all but one of their samples. Watch:
// instructions executed.
#include "variants/overlap_add/parts/tile.cuh"

namespace overlap_add {
namespace {

/// Odd, so that the samples of a warp's four runs fall in different banks.
constexpr int kFrames = 9;

const AddVariant variant({.name = "register_tile",
                          .parent = "shared_tile",
                          .change = "a thread keeps nine frames in registers",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .flops = direct_flops},
                         prepare_tiles<kFrames>);

}  // namespace
}  // namespace overlap_add
