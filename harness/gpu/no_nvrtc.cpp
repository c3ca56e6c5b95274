// The run-time compiler of a build without one.
#include "gpu/kernels.hpp"
#include "ladder/errors.hpp"

namespace ladder {

std::string nvrtc_identity() { return ""; }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one's signature
Cubin compile_with_nvrtc(const std::string&, const std::string&, std::vector<std::string>,
                         const std::map<std::string, std::string>&) {
  throw Unsupported("this program was built with a toolkit that has no NVRTC");
}

}  // namespace ladder
