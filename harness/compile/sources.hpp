// Finds a kernel's file on disk, and all that it includes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "ladder/variant.hpp"

namespace ladder {

struct KernelFile {
  std::filesystem::path path;
  /// Of its text, and that of the project's headers that it may include.
  std::uint64_t digest = 0;
};

/// It is read once in a process. Throws InputError if it is not where the program was built, or if
/// one of the macros appears nowhere in it.
const KernelFile& kernel_file(const Variant& variant, const KernelSource& source);

/// By name, what NVRTC gets in place of the standard library's headers, and of Ladder's.
const std::map<std::string, std::string>& stand_in_headers();

}  // namespace ladder
