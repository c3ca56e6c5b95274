#include "io/remarks.hpp"

#include "core/text.hpp"
#include "ladder/files.hpp"

namespace ladder {
namespace {

thread_local Remarks* collecting = nullptr;

}  // namespace

Remarks::Remarks() { collecting = this; }
Remarks::~Remarks() { collecting = nullptr; }

void remark_on(const std::filesystem::path& file, const std::string& remark) {
  const std::string line = file.string() + ": " + remark;
  if (collecting != nullptr && !contains(collecting->lines, line))
    collecting->lines.push_back(line);
}

}  // namespace ladder
