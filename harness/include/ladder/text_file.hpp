// Large text files, parsed on all cores.
#pragma once

#include <optional>
#include <string_view>

#include "ladder/errors.hpp"
#include "ladder/files.hpp"
#include "ladder/parallel.hpp"

namespace ladder {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::string_view without_byte_order_mark(std::string_view text);

/// Takes the first line off `text`, and returns it without its end, which may be any system's.
std::string_view take_line(std::string_view& text);

enum class DecimalMark { point, point_or_comma };

/// Whether all of `word` is a number, NaN and infinity included. It may have a plus sign,
/// typographic minus signs, or Fortran's D for an exponent.
bool read_real(std::string_view word, double& value, DecimalMark mark = DecimalMark::point);

/// In quotes, and cut short, for a message.
std::string excerpt(std::string_view text);

/// UTF-8 or a one-byte encoding. Throws InputError for UTF-16 and for binary files.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& file);

  /// Without a byte order mark.
  std::string_view text() const { return text_; }

  /// Cuts `lines`, which lie in text(), into parts of whole lines. Calls `parse(part)` on all
  /// cores, and then `use(part, parsed)` in order, until that returns false. Where `parse` threw an
  /// InputError, `parsed` is empty: `use` knows what came before, and so can parse the part again
  /// and name the line.
  template <class Parse, class Use>
  void parse_in_parts(std::string_view lines, const Parse& parse, const Use& use) const {
    struct Part {
      std::string_view text;
      std::optional<std::invoke_result_t<Parse, std::string_view>> parsed;
    };
    const std::int64_t step = std::min(kMostPartBytes, std::ssize(lines) / kFewTasks + 1);
    const auto make = [&](std::int64_t i) -> Part {
      const std::string_view text = lines_starting_in(lines, i * step, step);
      try {
        return {text, parse(text)};
      } catch (const InputError&) {
        return {text, std::nullopt};
      }
    };
    parallel_in_order(ceil_div(std::ssize(lines), step), make, [&](Part& part) {
      if (part.text.empty()) return true;
      const bool go_on = use(part.text, std::move(part.parsed));
      file_.release(part.text);
      return go_on;
    });
  }

 private:
  static constexpr std::int64_t kMostPartBytes = 1 << 18;

  /// Over ranges that follow one another, these give each line once.
  static std::string_view lines_starting_in(std::string_view lines, std::size_t first,
                                            std::size_t length);

  InputFile file_;
  std::shared_ptr<const char> bytes_;
  std::string_view text_;
};

}  // namespace ladder
