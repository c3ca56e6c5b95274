#include "report/table.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace ladder {

void Notes::add(const std::string& subject, const std::vector<std::string>& remarks) {
  for (const std::string& remark : remarks) {
    if (subjects_[remark].empty()) remarks_.push_back(remark);
    subjects_[remark].push_back(subject);
  }
}

std::vector<std::string> Notes::lines() const {
  std::vector<std::string> lines = remarks_;
  for (std::string& line : lines) line = join({join(subjects_.at(line)), line}, ": ") + ".";
  return lines;
}

void Table::drop_empty_columns() {
  for (auto column = std::ssize(columns) - 1; column > 0; --column) {
    if (!std::ranges::all_of(rows, [&](const auto& row) { return row[column].empty(); })) continue;
    columns.erase(columns.begin() + column);
    for (std::vector<Cell>& row : rows) row.erase(row.begin() + column);
  }
}

}  // namespace ladder
