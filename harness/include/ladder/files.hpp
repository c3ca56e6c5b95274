// Files, for a problem's own readers and writers. Failures are InputErrors that name the file.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

#include "ladder/array.hpp"

namespace ladder {

/// In any letter case; `extension` is lower case, with its dot.
bool has_extension(const std::filesystem::path& file, std::string_view extension);

std::ifstream open_file(const std::filesystem::path& file);
std::string read_text(const std::filesystem::path& file);

/// Hands `write` a stream on `file`, and checks that everything arrived.
void write_stream(const std::filesystem::path& file,
                  const std::function<void(std::ostream&)>& write);

/// Any numeric type, byte order and memory order. The result is in native byte order and C order;
/// bool becomes uint8, half float32 and long double float64.
Array read_npy(const std::filesystem::path& file);
void write_npy(const std::filesystem::path& file, const Array& array);

}  // namespace ladder
