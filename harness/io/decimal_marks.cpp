#include "io/decimal_marks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/records.hpp"

namespace ladder {
namespace {

bool could_group_thousands(std::string_view number, char mark) {
  number.remove_prefix(number.find_first_of("0123456789.,"));
  const std::size_t digits = number.find(mark);
  return digits >= 1 && digits <= 3 && number.size() == digits + 4 && number.front() != '0';
}

}  // namespace

void DecimalMarks::note(std::string_view number, std::int64_t line) {
  const auto* mark = std::ranges::find_if(number, [](char c) { return c == '.' || c == ','; });
  if (mark == number.end()) return;
  Use& use = *mark == '.' ? point_ : comma_;
  if (use.proven && !use.first.empty()) return;
  // A spreadsheet leaves 1.5e-06 as it is where it changes other numbers to decimal commas.
  const bool has_exponent = number.find_first_of("eEdD") != std::string_view::npos;
  use.proven = use.proven || has_exponent || !could_group_thousands(number, *mark);
  if (use.first.empty() && !has_exponent) use = {number, line, use.proven};
}

void DecimalMarks::add(const DecimalMarks& later, std::int64_t first_line) {
  const auto add_use = [&](Use& use, const Use& more) {
    use.proven = use.proven || more.proven;
    if (use.first.empty()) use = {more.first, first_line + more.line, use.proven};
  };
  add_use(point_, later.point_);
  add_use(comma_, later.comma_);
}

void DecimalMarks::require_clear(char separator) const {
  if (!point_.first.empty() && !comma_.first.empty()) {
    const bool point_first = point_.first.data() < comma_.first.data();
    const Use &earlier = point_first ? point_ : comma_, &later = point_first ? comma_ : point_;
    throw fault(later.line,
                fmt::format("{} and {} on line {} mix points and commas; save the "
                            "table with one decimal mark and no thousands separators",
                            excerpt(later.first), excerpt(earlier.first), earlier.line));
  }
  const bool has_commas = !comma_.first.empty();
  const Use &used = has_commas ? comma_ : point_, &other = has_commas ? point_ : comma_;
  const bool usual = has_commas == (separator == ';');
  if (used.first.empty() || used.proven || (usual && !other.proven)) return;
  throw fault(used.line, fmt::format("{} may have a decimal mark or a thousands separator; "
                                     "save the table with commas and decimal points",
                                     excerpt(used.first)));
}

}  // namespace ladder
