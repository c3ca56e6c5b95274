#include "core/self.hpp"

#include <filesystem>

namespace ladder {

Self& self() {
  static const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  static Self known{{program}, {program}};
  return known;
}

std::vector<std::string> followed_by(std::vector<std::string> start,
                                     const std::vector<std::string>& words) {
  start.insert(start.end(), words.begin(), words.end());
  return start;
}

}  // namespace ladder
