#include "core/spare_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <optional>
#include <string>

#include "core/text.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

/// In bytes, from a line such as "SwapFree:   1024 kB".
std::optional<double> field(const fs::path& file, std::string_view name) {
  std::ifstream in(file);
  for (std::string word; in >> word;) {
    if (double kibibytes = 0; word == name && in >> kibibytes) return kibibytes * 1024;
  }
  return {};
}

/// The tightest limit of a control group and those above it.
double tightest_limit(const fs::path& mount, const fs::path& group, const char* limit_file) {
  double limit = INFINITY;
  if (double bytes = 0; std::ifstream(mount / group / limit_file) >> bytes) limit = bytes;
  if (group.empty()) return limit;
  return std::min(limit, tightest_limit(mount, group.parent_path(), limit_file));
}

double control_group_limit(const fs::path& root) {
  const fs::path mount = root / "sys/fs/cgroup";
  double limit = INFINITY;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // "0::/path" in version 2, "4:memory:/path" in version 1.
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() != 3) continue;
    const fs::path group = fs::path(fields[2]).relative_path();
    if (fields[1].empty()) {
      limit = std::min(limit, tightest_limit(mount, group, "memory.max"));
    } else if (fields[1] == "memory") {
      limit = std::min(limit, tightest_limit(mount / "memory", group, "memory.limit_in_bytes"));
    }
  }
  return limit;
}

}  // namespace

double spare_memory(double allocated, const fs::path& root) {
  const fs::path machine = root / "proc/meminfo", process = root / "proc/self/status";
  const auto installed = static_cast<double>(sysconf(_SC_PHYS_PAGES) * getpagesize());
  const double touched = field(process, "RssAnon:").value_or(allocated);
  const double unused = std::min(field(machine, "MemAvailable:").value_or(installed - touched),
                                 control_group_limit(root) - touched);
  const double untouched =
      std::max(0.0, allocated - touched - field(process, "VmSwap:").value_or(0));
  return std::max(0.0, unused + field(machine, "SwapFree:").value_or(0) - untouched);
}

}  // namespace ladder
