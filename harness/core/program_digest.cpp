#include "core/program_digest.hpp"

#include <link.h>

#include <filesystem>

#include "core/memory.hpp"
#include "ladder/files.hpp"

namespace ladder {
namespace {

/// Those that are opened later vary from run to run.
const std::vector<std::string> kLinkedLibraries = [] {
  std::vector<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &names);
  return names;
}();

}  // namespace

std::uint64_t text_digest(std::string_view text) {
  return host_memory().digest(text.data(), text.size());
}

std::uint64_t program_digest() {
  static const std::uint64_t program = [] {
    const InputFile self("/proc/self/exe");
    std::uint64_t digest = host_memory().digest(self.map().get(), self.size());
    for (const std::filesystem::path library : kLinkedLibraries) {
      std::error_code no_file;
      digest = scramble(digest) + last_write_time(library, no_file).time_since_epoch().count();
      digest = scramble(digest) + file_size(library, no_file);
    }
    return digest;
  }();
  return program;
}

}  // namespace ladder
