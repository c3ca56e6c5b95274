// Launches the grid of the forum's fit with nothing in it. The gap between this and `naive` on
// given maxima is all that shared memory, textures or tidier arithmetic could ever gain.
#include "problems/peak/peak.hpp"

namespace peak {
namespace {

constexpr int kBlock = 32;

__global__ void do_nothing() {}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  if (!shapes.given) throw ladder::Unsupported("it bounds the fit of given maxima only");
  return [](const Args& args, Stream stream) {
    do_nothing<<<ladder::blocks_for(args.count, kBlock), kBlock, 0, stream>>>();
  };
}

const AddVariant variant({.name = "launch_only",
                          .parent = "naive",
                          .change = "the same launch of an empty kernel",
                          .kind = ladder::Kind::demonstration},
                         prepare);

}  // namespace
}  // namespace peak
