// Finds a table's separator, columns and first row, below whatever stands above them.
#pragma once

#include <string>
#include <vector>

#include "io/records.hpp"
#include "ladder/table.hpp"

namespace ladder {

struct TableLayout {
  static constexpr int kAbsent = -1;

  Records rows;
  char separator;
  std::int64_t width;
  /// The cell of each column that was asked for.
  std::vector<int> positions = {};
  /// Cells that are empty in the first row of a table without a header, and so must be in all.
  std::vector<int> gaps = {};
};

/// The first line that is a header, or a row of numbers, under some separator decides the layout.
TableLayout find_layout(std::string_view text, const std::vector<DataColumn>& columns,
                        TableHeader header);

/// Just the letters and digits, in lower case.
std::string key_of(std::string_view name);

}  // namespace ladder
