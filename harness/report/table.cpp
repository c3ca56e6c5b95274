#include "report/table.hpp"

#include <algorithm>

namespace ladder {

void Table::drop_empty_columns() {
  for (auto column = std::ssize(columns) - 1; column > 0; --column) {
    if (!std::ranges::all_of(rows, [&](const auto& row) { return row[column].empty(); })) continue;
    columns.erase(columns.begin() + column);
    for (std::vector<Cell>& row : rows) row.erase(row.begin() + column);
  }
}

}  // namespace ladder
