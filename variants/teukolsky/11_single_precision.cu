// `kernel_loop` is bound by FP64 arithmetic, so float is tempting. This shows what it buys and what
// it costs: the Gaussians' tails underflow, and r - rp and the phase lose digits. The output is
// still double. Watch: the FP64 pipe (sm__pipe_fp64_cycles_active), and the error.
#include "variants/teukolsky/parts/kernel_loop.cuh"

namespace teukolsky {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return loop_in_precision<float>(shapes, setup.card);
}

const AddVariant variant({.name = "single_precision",
                          .parent = "kernel_loop",
                          .change = "the same arithmetic in float",
                          .kind = ladder::Kind::demonstration},
                         prepare);

}  // namespace
}  // namespace teukolsky
