#include <fmt/compile.h>

#include "core/text.hpp"
#include "ladder/files.hpp"
#include "ladder/parallel.hpp"
#include "ladder/table.hpp"

namespace ladder {

void write_table(const std::filesystem::path& file, const std::vector<std::string>& names,
                 View<const float> values) {
  constexpr std::int64_t kRowsPerPart = 4096;
  constexpr std::int64_t kLongestCell = sizeof "-1234567800000000,";
  const std::int64_t columns = std::ssize(names), per_part = kRowsPerPart * columns;
  const auto format_part = [&](std::int64_t part) {
    const std::int64_t first = part * per_part, end = std::min(first + per_part, values.size);
    std::string text((end - first) * kLongestCell, '\0');
    char* next = text.data();
    for (std::int64_t row = first; row < end; row += columns) {
      for (std::int64_t i = row; i < row + columns; ++i) {
        next = fmt::format_to(next, FMT_COMPILE("{},"), values[i]);
      }
      next[-1] = '\n';
    }
    text.resize(next - text.data());
    return text;
  };
  write_stream(file, [&](std::ostream& out) {
    out << join(names, ",") << '\n';
    parallel_in_order(ceil_div(values.size, per_part), format_part,
                      [&](const std::string& text) { return (out << text).good(); });
  });
}

}  // namespace ladder
