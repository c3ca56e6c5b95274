// Where Ladder keeps things between runs, by the XDG conventions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace ladder {

/// Both are empty for a user with no home.
std::filesystem::path cache_folder(const std::string& name);
std::filesystem::path config_folder(const std::string& name);

/// Removes the files that have gone unused for longest, until the rest fit.
void trim_cache(const std::filesystem::path& folder, std::uintmax_t most_bytes);

}  // namespace ladder
