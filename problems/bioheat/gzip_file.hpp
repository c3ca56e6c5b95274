// What NIfTI needs of gzip beyond reading it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace bioheat {

/// Whether `file` ends as gzip of `bytes` bytes would, and is long enough to be that.
bool claims_to_unpack_to(const std::filesystem::path& file, std::int64_t bytes);

/// Packs `contents`, one after another, on all cores.
void write_gzip(const std::filesystem::path& file, const std::vector<std::string_view>& contents);

}  // namespace bioheat
