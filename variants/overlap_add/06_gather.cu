// `atomics` updates each output in L2 once for every delay. Here a thread owns an output, collects
// its terms in a register and stores it once, beside its neighbours'. Nothing overlaps and nothing
// needs clearing. Watch: DRAM traffic over the minimum.
#include "variants/overlap_add/parts/device.cuh"

namespace overlap_add {
namespace {

__global__ void gather(Args args) {
  const std::int64_t c = thread_index() / args.length, position = thread_index() % args.length;
  if (c >= args.C) return;
  // The samples whose copy of the filter covers this position.
  const std::int64_t first = position < args.E ? 0 : (position - args.E) / args.hop + 1;
  const std::int64_t end = min(position / args.hop + 1, args.D);
  Complex sum{};
  for (int a = 0; a < args.A; ++a) {
    for (int b = 0; b < args.B; ++b) {
      const auto filter = args.filter(a, b, c), signal = args.signal(a, b);
#pragma unroll 8
      for (std::int64_t d = first; d < end; ++d) {
        sum.add_product(filter[position - args.hop * d], signal[d]);
      }
    }
  }
  args.x[thread_index()] = sum;
}

void launch(const Args& args, Stream stream) {
  gather<<<blocks_for(args.C * args.length, kBlock), kBlock, 0, stream>>>(args);
}

const AddVariant variant({.name = "gather",
                          .parent = "atomics",
                          .change = "a thread per output, stored once and coalesced",
                          .techniques = {"coalesced"},
                          .contender = true,
                          .flops = direct_flops},
                         launch);

}  // namespace
}  // namespace overlap_add
