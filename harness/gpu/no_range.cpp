// Ranges in a build without CUDA.
#include "ladder/variant.hpp"

namespace ladder {

Range::Range(const char*) {}
Range::~Range() = default;

}  // namespace ladder
