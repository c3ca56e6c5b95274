#include "report/table.hpp"

#include <fmt/format.h>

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
  for (std::string& line : lines) {
    constexpr std::size_t kMostNamed = 12, kNamedOfMany = 3;
    std::vector<std::string> subjects = subjects_.at(line);
    const std::size_t all = subjects.size();
    if (all > kMostNamed) subjects.resize(kNamedOfMany);
    const std::string others =
        all > kMostNamed ? fmt::format(" and {} more", all - kNamedOfMany) : "";
    line = fmt::format("{}{}: {}.", join(subjects), others, line);
  }
  return lines;
}

std::vector<std::optional<double>> Table::best_merits() const {
  std::vector<std::optional<double>> best(columns.size());
  for (std::size_t row = 0; marks_best && rows.size() > 1 && row < rows.size(); ++row) {
    for (std::size_t column = 0; column < best.size(); ++column)
      best[column] = std::max(best[column], rows[row][column].merit);
  }
  return best;
}

void Table::drop_empty_columns() {
  for (auto column = std::ssize(columns) - 1; column > 0; --column) {
    if (!std::ranges::all_of(rows, [&](const auto& row) { return row[column].empty(); })) continue;
    columns.erase(columns.begin() + column);
    for (std::vector<Cell>& row : rows) row.erase(row.begin() + column);
  }
}

}  // namespace ladder
