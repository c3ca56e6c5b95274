// The forum's design: a thread per tap adds into global memory, and the host runs the loops over
// a, b, c and d. The stream's order keeps overlapping passes apart.
#include "variants/overlap_add/parts/device.cuh"
#include "variants/overlap_add/parts/scatter.cuh"

namespace overlap_add {
namespace {

/// x[c][e + hop d] += y[a][c][e][b] z[a][z_step d][b] for every e, in a grid-stride loop.
__global__ void add_one_pass(Args args, int a, int b, int c, std::int64_t d) {
  const auto filter = args.filter(a, b, c);
  const Complex sample = args.signal(a, b)[d];
  Complex* x = args.x + c * args.length + args.hop * d;
  const std::int64_t thread = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::int64_t threads = std::int64_t{gridDim.x} * blockDim.x;
  for (std::int64_t e = thread; e < args.E; e += threads) x[e].add_product(filter[e], sample);
}

const AddVariant variant({.name = "naive",
                          .change = "a thread per tap; the host launches every pass",
                          .techniques = {"naive", "host_loop"},
                          .cost = host_loop_cost,
                          .sources = {"parts/device.cuh"}},
                         launch_every_pass);

}  // namespace

void launch_every_pass(const Args& args, Stream stream) {
  const unsigned blocks = blocks_for(args.E, kBlock);
  clear_output(args, stream);
  for (int a = 0; a < args.A; ++a) {
    for (int b = 0; b < args.B; ++b) {
      for (int c = 0; c < args.C; ++c) {
        for (std::int64_t d = 0; d < args.D; ++d) {
          add_one_pass<<<blocks, kBlock, 0, stream>>>(args, a, b, c, d);
        }
      }
    }
  }
}

double count_passes(const Sizes& sizes) { return 1.0 * sizes.sources * sizes.C * sizes.D; }

double host_loop_cost(const ladder::Parameters& parameters) {
  return count_passes(Sizes::of(parameters));
}

}  // namespace overlap_add
