#pragma once

#include <string>
#include <vector>

namespace ladder {

/// While one lives, it collects what its thread's readers say through remark_on.
class Remarks {
 public:
  Remarks();
  ~Remarks();
  Remarks(const Remarks&) = delete;
  Remarks& operator=(const Remarks&) = delete;

  std::vector<std::string> lines;
};

}  // namespace ladder
