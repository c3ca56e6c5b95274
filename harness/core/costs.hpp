// The fitted constants behind ladder/choice.hpp.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "ladder/choice.hpp"

namespace ladder {

using NamedCosts = std::map<std::string, double>;

struct Costs {
  void add(const NamedCosts& costs);

  std::unordered_map<std::uint64_t, double> by_hash;
};

/// Those whose names start with the problem's.
NamedCosts built_in_costs(const std::string& problem);

/// As AddCosts takes them.
std::string to_text(const NamedCosts& costs);

/// Holds a file of costs for each problem that has been refitted on such a card. No name stands
/// for choosers that run on the CPU.
std::filesystem::path costs_folder(const std::string& card);

/// Null if there are none. Throws InputError for a damaged file.
std::shared_ptr<const Costs> refitted_costs(const std::string& card);

}  // namespace ladder
