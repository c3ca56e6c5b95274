// Finds a table's separator, columns and first row, below whatever stands above them.
#pragma once

#include "io/cells.hpp"
#include "ladder/table.hpp"

namespace ladder {

struct TableLayout {
  /// From the first row to the end of the text.
  std::string_view rows;
  char separator;
  std::size_t width;
  /// The cell of each column that was asked for.
  std::vector<std::optional<std::size_t>> positions = {};
  /// Cells that are empty in the first row of a table without a header, and so must be in all.
  std::vector<std::size_t> gaps = {};
  bool has_header = true;
};

/// The first line that is a header, or a row of numbers, under some separator decides the layout.
TableLayout find_layout(std::string_view text, const std::vector<DataColumn>& columns,
                        TableHeader header);

}  // namespace ladder
