#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace ladder {

/// Throws InputError unless `file` could be written, so that no work is done in vain.
void require_writable(const std::filesystem::path& file);

/// Has `write` make a temporary file beside `file`, with the same extension, and renames it.
void write_whole(const std::filesystem::path& file,
                 const std::function<void(const std::filesystem::path&)>& write);

void write_whole_text(const std::filesystem::path& file, std::string_view text);

void make_folder(const std::filesystem::path& folder);

}  // namespace ladder
