// `coalesced` sends 32 candidates a plane through global memory. Here a block takes a plane and
// reduces its threads' candidates to one in shared memory. Watch: DRAM bytes against the minimum.
#include "variants/peak/parts/block_search.cuh"

namespace peak {
namespace {

__global__ void search_by_block(Args args, Candidate* found) {
  if (blockIdx.x < args.count) search_as_block(args, blockIdx.x, found);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return search_then_fit(shapes, [](const Args& args, Candidate* found, Stream stream) {
    search_by_block<<<ladder::blocks_for(args.count, 1), kSearchBlock, 0, stream>>>(args, found);
  });
}

const AddVariant variant({.name = "block_reduction",
                          .parent = "coalesced",
                          .change = "a block per plane reduces in shared memory",
                          .techniques = {"on_chip", "reduction"}},
                         prepare);

}  // namespace
}  // namespace peak
