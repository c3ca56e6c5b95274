// The GPU of a build without CUDA.
#include "gpu/gpu.hpp"
#include "gpu/kernels.hpp"

namespace ladder {
namespace {

[[noreturn]] void refuse_gpu() {
  throw Unsupported("this program was built without CUDA, since " LADDER_WHY_NO_CUDA);
}

}  // namespace

std::unique_ptr<Gpu> open_gpu() { refuse_gpu(); }
std::shared_ptr<const LoadedKernel> load_kernel(const Cubin&) { refuse_gpu(); }
std::shared_ptr<const LoadedKernel> load_kernel(const void*) { refuse_gpu(); }
const std::string& signature_of(const LoadedKernel&) { refuse_gpu(); }
void launch_kernel(const LoadedKernel&, const KernelLaunch&) { refuse_gpu(); }

}  // namespace ladder
