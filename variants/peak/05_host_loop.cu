// The block of `block_reduction`, launched once for each plane, as a port of a CPU loop often is.
// One block at a time leaves the card idle, and each pays for a launch. Watch: the launch count.
#include "variants/peak/parts/block_search.cuh"

namespace peak {
namespace {

__global__ void search_one_plane(Args args, std::int64_t p, Candidate* found) {
  search_as_block(args, p, found);
}

Launcher prepare(const Args& shapes, const ladder::Setup&) {
  return search_then_fit(shapes, [](const Args& args, Candidate* found, Stream stream) {
    for (std::int64_t p = 0; p < args.count; ++p) {
      search_one_plane<<<1, kSearchBlock, 0, stream>>>(args, p, found);
    }
  });
}

/// A launch takes about as long as one block takes over this many elements.
constexpr double kLaunchInElements = 8192;

double cost(const ladder::Parameters& sizes) {
  return sizes.real("n") * (kLaunchInElements + sizes.real("h") * sizes.real("w"));
}

const AddVariant variant({.name = "host_loop",
                          .parent = "block_reduction",
                          .change = "the host launches a block for each plane",
                          .techniques = {"host_loop"},
                          .cost = cost,
                          .sources = {"02_naive.cu", "parts/fit_kernel.cuh",
                                      "parts/block_search.cuh"}},
                         prepare);

}  // namespace
}  // namespace peak
