// An author's choices for the tables of a paper.
#pragma once

#include <set>

#include <map>
#include <string>
#include <vector>

#include "report/table.hpp"

namespace ladder {

struct Style {
  /// By their headings, with or without a unit, in the order to show them. Empty for all.
  std::vector<std::string> columns = {};
  /// What to show in place of a variant's name or a heading.
  std::map<std::string, std::string> names = {};
  std::string caption = {};
  std::string label = {};
  /// "column" or "page" for a paper, whose figures are brief. Empty for every digit and interval.
  std::string width = {};
};

/// Gives each figure three digits and a unit that suits it. A note has the widest interval.
void make_brief(Table& table);

/// Throws InputError for a column or name that no table has.
void apply_style(const Style& style, const std::set<std::string>& variants,
                 std::vector<Table>& tables);

/// For a table that shows no intervals. `widest` is a share of its figure.
void note_intervals(double widest, Table& table);

}  // namespace ladder
