// `kernel_loop` pays at every point for a logarithm, sines and exponentials that depend on only one
// or two of step, angle and radius. A first kernel tabulates the coefficients and F; the second
// shares each Gaussian along a row or column of a tile. Watch: dram__bytes_write.sum.per_second.
#include "variants/teukolsky/parts/tiles.cuh"

namespace teukolsky {
namespace {

constexpr int kAngles = 8;

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return tables_then_tiles<kAngles>(shapes, 1);
}

const AddVariant variant({.name = "separable",
                          .parent = "kernel_loop",
                          .change = "tables of the coefficients and F; shared Gaussians",
                          .techniques = {"on_chip"},
                          .contender = true},
                         prepare);

}  // namespace
}  // namespace teukolsky
