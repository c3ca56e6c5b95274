// Apart from instance.cpp, so that checking inputs does not link the registry.
#include "ladder/problem.hpp"

namespace ladder {

InputError Instance::error_in(const std::string& input, const std::string& cause) const {
  const auto file = files.find(input);
  return InputError{(file == files.end() ? input : file->second.string()) + ": " + cause};
}

}  // namespace ladder
