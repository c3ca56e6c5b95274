// `gather` makes two strided global loads, with their address arithmetic, for every product. Here
// a block stages taps and samples in shared memory, where the offsets are constants. Watch:
// instructions executed.
#include "variants/overlap_add/parts/tile.cuh"

namespace overlap_add {
namespace {

const AddVariant variant({.name = "shared_tile",
                          .parent = "gather",
                          .change = "taps and samples staged in shared memory",
                          .techniques = {"on_chip"},
                          .flops = direct_flops},
                         prepare_tiles<1>);

}  // namespace
}  // namespace overlap_add
