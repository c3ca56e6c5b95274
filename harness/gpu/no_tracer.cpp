// The tracer of a toolkit without CUPTI.
#include "gpu/cupti_tracer.hpp"

namespace ladder {

std::unique_ptr<Tracer> start_cupti_tracer(std::function<void()>) { return nullptr; }

}  // namespace ladder
