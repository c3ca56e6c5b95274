// `host_loop` runs one block at a time, and computes a step's coefficients again for each angle.
// One launch covers all steps, and a block loops over its step's points. Watch: the launch count,
// and the FP64 pipe (sm__pipe_fp64_cycles_active).
#include "variants/teukolsky/parts/kernel_loop.cuh"
#include "variants/teukolsky/parts/top_variants.hpp"

namespace teukolsky {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return kernel_loop(shapes, setup.card);
}

const AddVariant variant({.name = "kernel_loop",
                          .parent = "host_loop",
                          .change = "one launch; blocks loop over angles and radii",
                          .techniques = {"kernel_loop"},
                          .contender = true},
                         prepare);

}  // namespace

Launcher kernel_loop(const Args& shapes, const ladder::Card& card) {
  return loop_in_precision<double>(shapes, card);
}

}  // namespace teukolsky
