// From `--in` to cases.
#pragma once

#include <string>
#include <vector>

#include "core/instance.hpp"

namespace ladder {

struct FileCase {
  std::string name;
  Settings files;
};

/// A case for each file in a folder, from small to large, or else one case. A case keeps the name
/// of a file that came from a folder or that holds several arrays, and is `custom` otherwise.
std::vector<FileCase> cases_from_files(const Problem& problem, const Settings& files);

}  // namespace ladder
