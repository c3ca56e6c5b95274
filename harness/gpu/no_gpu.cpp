// The GPU of a build without CUDA.
#include "gpu/gpu.hpp"

namespace ladder {

std::unique_ptr<Gpu> open_gpu() {
  throw Unsupported("this program was built without CUDA, since " LADDER_WHY_NO_CUDA);
}

}  // namespace ladder
