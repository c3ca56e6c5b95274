// The design as asked, with a search put in front: a thread per plane, 32 threads a block, and the
// fit in a second kernel.
#include "variants/peak/parts/fit_kernel.cuh"

namespace peak {
namespace {

constexpr int kBlock = 32;

__global__ void search_by_thread(Args args, Candidate* found) {
  const std::int64_t p = thread_index();
  if (p < args.count) found[p] = scan(args.plane(p), 0, args.plane_size());
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return search_then_fit(shapes, [](const Args& args, Candidate* found, Stream stream) {
    search_by_thread<<<ladder::blocks_for(args.count, kBlock), kBlock, 0, stream>>>(args, found);
  });
}

const AddVariant variant({.name = "naive",
                          .change = "a thread per plane, then a fit kernel",
                          .techniques = {"naive"}},
                         prepare);

}  // namespace
}  // namespace peak
