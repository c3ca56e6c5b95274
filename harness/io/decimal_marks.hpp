#pragma once

#include <cstdint>
#include <string_view>

namespace ladder {

/// "1,116" is a thousand or about one, depending on who saved it. A table must show which.
class DecimalMarks {
 public:
  /// `number` has parsed, and outlives this object.
  void note(std::string_view number, std::int64_t line);
  /// Takes in what a later part of the table has seen. Its lines count from `first_line`.
  void add(const DecimalMarks& later, std::int64_t first_line);
  /// Throws InputError, naming a line, unless the table shows what its marks mean.
  void require_clear(char separator) const;

 private:
  struct Use {
    /// The first number with this mark and no exponent.
    std::string_view first;
    std::int64_t line = 0;
    /// It has stood where no thousands separator could.
    bool proven = false;
  };

  Use point_;
  Use comma_;
};

}  // namespace ladder
