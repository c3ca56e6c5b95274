// What `ncu --import --csv` prints in the C locale.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ladder {

/// One launch of a kernel.
struct ProfiledKernel {
  std::string id;
  /// As --print-kernel-base has it.
  std::string symbol;
  /// The numeric ones, by name.
  std::map<std::string, double> metrics;
  /// The rule that promises most, and its estimate if that is of the kernel's whole time.
  std::string finding = {};
  double finding_percent = 0;
  /// How many of a variant's launches of kernels this one stands for.
  double weight = 1;
};

/// `raw` is the page of that name with base units, and `details` the page with the rules' results.
std::vector<ProfiledKernel> read_ncu_kernels(std::string_view raw, std::string_view details = "");

}  // namespace ladder
