// `naive` stores its running sum after every atom. Here the sum stays in a register.
// Watch: instructions executed.
#include "variants/fourier/parts/direct_sum.cuh"

namespace fourier {
namespace {

__global__ void add_in_registers(Args args, Slice slice) {
  const std::int64_t flat = thread_index();
  if (flat >= volume(args.grid)) return;
  const Index k = unflatten(flat, args.grid);
  Complex<double> total{};
  for (std::int64_t chunk = slice.first; chunk < slice.end; chunk += kChunk) {
    Complex<float> sum{};
    for (std::int64_t atom = chunk; atom < slice.chunk_end(chunk); ++atom) {
      sum += args.term<float>(atom, k);
    }
    total += sum.as<double>();
  }
  slice.totals[flat] += total;
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return direct_sum(shapes, setup, [](const Args& args, const Slice& slice, Stream stream) {
    add_in_registers<<<blocks_for(volume(args.grid), kBlock), kBlock, 0, stream>>>(args, slice);
  });
}

const AddVariant variant({.name = "registers",
                          .parent = "naive",
                          .change = "the running sum stays in a register",
                          .techniques = {"on_chip"},
                          .cost = count_terms,
                          .sources = {"02_naive.cu", "parts/direct_sum.cuh"}},
                         prepare);

}  // namespace
}  // namespace fourier
