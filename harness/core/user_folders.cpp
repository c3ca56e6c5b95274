#include "core/user_folders.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace ladder {
namespace {

std::filesystem::path user_folder(const char* variable, const char* under_home,
                                  const std::string& name) {
  const auto is_set = [](const char* value) { return value != nullptr && *value != '\0'; };
  if (const char* const base = std::getenv(variable); is_set(base))
    return std::filesystem::path(base) / "ladder" / name;
  const char* const home = std::getenv("HOME");
  return is_set(home) ? std::filesystem::path(home) / under_home / "ladder" / name : "";
}

}  // namespace

std::filesystem::path cache_folder(const std::string& name) {
  return user_folder("XDG_CACHE_HOME", ".cache", name);
}

std::filesystem::path config_folder(const std::string& name) {
  return user_folder("XDG_CONFIG_HOME", ".config", name);
}

void trim_cache(const std::filesystem::path& folder, std::uintmax_t most_bytes) {
  // Another process may be trimming it too.
  std::error_code gone;
  std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> files;
  for (const auto& file : std::filesystem::directory_iterator(folder, gone)) {
    files.emplace_back(file.last_write_time(gone), file);
  }
  std::ranges::sort(files, std::greater{});
  std::uintmax_t bytes = 0;
  for (const auto& [used, file] : files) {
    const std::uintmax_t size = file_size(file, gone);
    if (gone) continue;
    bytes += size;
    if (bytes > most_bytes) remove(file, gone);
  }
}

}  // namespace ladder
