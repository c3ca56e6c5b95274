// The design as asked: a thread per k walks the atoms and adds each term into global memory.
#include "variants/fourier/parts/direct_sum.cuh"

namespace fourier {
namespace {

__global__ void add_in_global_memory(Args args, Slice slice) {
  const std::int64_t flat = thread_index();
  if (flat >= volume(args.grid)) return;
  const Index k = unflatten(flat, args.grid);
  for (std::int64_t chunk = slice.first; chunk < slice.end; chunk += kChunk) {
    args.sums[flat] = {};
    for (std::int64_t atom = chunk; atom < slice.chunk_end(chunk); ++atom) {
      args.sums[flat] += args.term<float>(atom, k);
    }
    slice.totals[flat] += args.sums[flat].as<double>();
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return direct_sum(shapes, setup, [](const Args& args, const Slice& slice, Stream stream) {
    add_in_global_memory<<<blocks_for(volume(args.grid), kBlock), kBlock, 0, stream>>>(args, slice);
  });
}

const AddVariant variant({.name = "naive",
                          .change = "a thread per k adds into global memory",
                          .techniques = {"naive"},
                          .cost = count_terms},
                         prepare);

}  // namespace
}  // namespace fourier
