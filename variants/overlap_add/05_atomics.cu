// `kernel_loop` uses one multiprocessor, to keep the additions in order. But their order does not
// matter, so here every (c, d, e) has a thread, and atomics settle the overlap. Watch: occupancy.
#include "variants/overlap_add/parts/device.cuh"

namespace overlap_add {
namespace {

__global__ void add_atomically(Args args) {
  const std::int64_t e = thread_index() % args.E, copy = thread_index() / args.E;
  const std::int64_t d = copy % args.D, c = copy / args.D;
  if (c >= args.C) return;
  Complex sum{};
  for (int a = 0; a < args.A; ++a) {
    for (int b = 0; b < args.B; ++b) sum.add_product(args.filter(a, b, c)[e], args.signal(a, b)[d]);
  }
  Complex& x = args.x[c * args.length + e + args.hop * d];
  atomicAdd(&x.re, sum.re);
  atomicAdd(&x.im, sum.im);
}

void launch(const Args& args, Stream stream) {
  clear_output(args, stream);
  add_atomically<<<blocks_for(args.C * args.D * args.E, kBlock), kBlock, 0, stream>>>(args);
}

const AddVariant variant({.name = "atomics",
                          .parent = "kernel_loop",
                          .change = "all passes at once, adding atomically",
                          .flops = direct_flops,
                          .sources = {"parts/device.cuh"}},
                         launch);

}  // namespace
}  // namespace overlap_add
