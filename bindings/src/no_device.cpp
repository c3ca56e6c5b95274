#include "device.hpp"
#include "status.hpp"

namespace ladder::library {

Locator::Locator() = default;

Location Locator::operator()(const void*) const { return {}; }

std::shared_ptr<const Device> open_device() {
  throw NoGpu("there is no GPU: Ladder was built without CUDA");
}

}  // namespace ladder::library
