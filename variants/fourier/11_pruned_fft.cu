// cuFFT transforms the whole fine grid three times over, and a fourth kernel throws most of it
// away. Here each pass keeps only the wanted frequencies. See nufft/pruned_fft.cu. Watch: DRAM
// bytes.
#include "variants/fourier/parts/top_variants.cuh"

namespace fourier {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return nufft_tensor(shapes, setup, {.staged_sort = false, .graph = false, .chained = false});
}

const AddVariant variant({.name = "pruned_fft",
                          .parent = "tensor_gather",
                          .change = "FFT passes keep only the wanted frequencies",
                          .techniques = {"coalesced", "on_chip"},
                          .contender = true,
                          .cost = exact_cost},
                         prepare);

}  // namespace
}  // namespace fourier
