#include "ladder/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <sstream>

#include "core/text.hpp"

namespace ladder {

bool has_extension(const std::filesystem::path& file, std::string_view extension) {
  return lower_case(file.filename()).ends_with(extension);
}

std::ifstream open_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw InputError(fmt::format("{}: {}", file.string(), std::strerror(errno)));
  if (is_directory(file)) throw InputError(file.string() + ": it is a folder");
  return in;
}

std::string read_text(const std::filesystem::path& file) {
  std::ostringstream text;
  text << open_file(file).rdbuf();
  return std::move(text).str();
}

void write_stream(const std::filesystem::path& file,
                  const std::function<void(std::ostream&)>& write) {
  std::ofstream out(file, std::ios::binary);
  if (out) write(out);
  if (out) out.close();
  if (!out) throw InputError(fmt::format("{}: {}", file.string(), std::strerror(errno)));
}

}  // namespace ladder
