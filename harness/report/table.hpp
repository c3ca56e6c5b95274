// A table with no format yet.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ladder {

/// Words around a number, such as "" "3.41 ± 0.05" "×". Only the words are escaped.
struct Cell {
  std::string before = {};
  std::string number = {};
  std::string after = {};

  struct Estimate {
    double value;
    /// The longer side of its interval.
    double reach;
    std::string unit;
  };
  std::optional<Estimate> estimate = {};
  /// For a figure that can be the best of its column, which is the one with the most of this.
  std::optional<double> merit = {};

  Cell() = default;
  // NOLINTBEGIN(google-explicit-constructor): most cells are plain words
  Cell(std::string words) : before(std::move(words)) {}
  Cell(const char* words) : before(words) {}
  // NOLINTEND(google-explicit-constructor)

  static Cell of_number(std::string number, std::string after = {}) {
    Cell cell;
    cell.number = std::move(number);
    cell.after = std::move(after);
    return cell;
  }

  std::string text() const { return before + number + after; }
  bool empty() const { return before.empty() && number.empty(); }
};

enum class ColumnKind {
  name,
  /// Too long to sit beside the figures on a printed page.
  prose,
  figure,
};

struct Column {
  std::string heading;
  ColumnKind kind = ColumnKind::figure;
};

/// Gathers one note for each distinct remark, naming everything that it is about.
class Notes {
 public:
  void add(const std::string& subject, const std::vector<std::string>& remarks);
  std::vector<std::string> lines() const;

 private:
  std::vector<std::string> remarks_;
  std::map<std::string, std::vector<std::string>> subjects_;
};

struct Table {
  /// Unique in a report; becomes the LaTeX label.
  std::string id;
  std::string caption;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows = {};
  std::vector<std::string> notes = {};

  /// The columns to keep where there is room for only a few. Empty for all.
  std::vector<std::string> essentials = {};
  /// Whether the best entry of each column is bold.
  bool marks_best = false;
  /// In place of the LaTeX label that its id gives.
  std::string label = {};

  /// For each column, the merit to mark, if any.
  std::vector<std::optional<double>> best_merits() const;

  /// Such as the device time in a table of CPU variants.
  void drop_empty_columns();
};

}  // namespace ladder
