// `host_loop` pays for a launch per plane. Here the loop moves into the kernel: as many blocks as
// the card holds at once stride over the planes. Watch: the launch count and occupancy.
#include <algorithm>

#include "variants/peak/parts/block_search.cuh"

namespace peak {
namespace {

__global__ void search_in_loop(Args args, Candidate* found) {
  for (std::int64_t p = blockIdx.x; p < args.count; p += gridDim.x) search_as_block(args, p, found);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const unsigned resident = ladder::resident_blocks(search_in_loop, kSearchBlock, setup.card);
  const auto blocks = static_cast<unsigned>(std::clamp<std::int64_t>(shapes.count, 1, resident));
  return search_then_fit(shapes, [blocks](const Args& args, Candidate* found, Stream stream) {
    search_in_loop<<<blocks, kSearchBlock, 0, stream>>>(args, found);
  });
}

const AddVariant variant({.name = "kernel_loop",
                          .parent = "host_loop",
                          .change = "resident blocks loop over the planes",
                          .techniques = {"kernel_loop"},
                          .sources = {"02_naive.cu", "parts/fit_kernel.cuh",
                                      "parts/block_search.cuh"}},
                         prepare);

}  // namespace
}  // namespace peak
