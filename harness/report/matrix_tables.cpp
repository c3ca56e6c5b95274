#include <fmt/format.h>

#include <map>

#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/layouts.hpp"

namespace ladder {
namespace {

/// As many as fit across a printed page.
constexpr std::size_t kColumnsPerTable = 6;

/// Numbers names in the order in which they first appear.
struct Index {
  std::vector<std::string> names;
  std::map<std::string, std::size_t> places;

  std::size_t operator[](const std::string& name) {
    const auto [place, added] = places.try_emplace(name, names.size());
    if (added) names.push_back(name);
    return place->second;
  }
};

struct Matrix {
  std::string subject;
  /// " on" the machine, unless that varies.
  std::string setting;
  Index rows = {};
  Index columns = {};
  /// The ladder that each column takes its baseline and clock from.
  std::vector<const Ladder*> ladders = {};
  std::map<std::pair<std::size_t, std::size_t>, const Step*> steps = {};
};

std::string column_of(const Ladder& ladder, const Step& step, Across across) {
  if (across == Across::cards) return ladder.machine;
  if (across == Across::cases) return ladder.facts().case_name + ladder.point;
  const std::string suffix = sweep_suffix(step.row->sweep);
  return suffix.empty() ? "not swept" : suffix.substr(1);
}

std::vector<Matrix> make_matrices(const std::vector<Ladder>& ladders, Across across) {
  std::vector<Matrix> matrices;
  Index index;
  for (const Ladder& ladder : ladders) {
    std::string subject = ladder.facts().problem;
    if (across != Across::cases) subject += "/" + ladder.facts().case_name;
    if (across == Across::cards) subject += ladder.point;
    const std::string setting = across == Across::cards ? "" : " on " + ladder.machine;
    const std::size_t place = index[subject + setting];
    if (place == matrices.size()) matrices.push_back({subject, setting});
    Matrix& matrix = matrices[place];
    for (const Step& step : ladder.steps) {
      const std::size_t column = matrix.columns[column_of(ladder, step, across)];
      if (column == matrix.ladders.size()) matrix.ladders.push_back(&ladder);
      const std::string name =
          marked_name(across == Across::sweeps ? step.row->variant : step.label, *step.row);
      const bool plain = step.row->role != "demonstration";
      matrix.steps[{matrix.rows[plain ? name : name + " (demonstration)"], column}] = &step;
    }
  }
  return matrices;
}

Cell ratio_cell(const Step& step) {
  if (step.over_baseline) return speedup_cell(*step.over_baseline);
  if (step.time == nullptr) return outcome_cell(step);
  return step.enters_ratios() ? "baseline" : "";
}

/// The cells already say what was skipped.
std::vector<std::string> notes_of(const Matrix& matrix, std::size_t first, std::size_t end) {
  Notes notes;
  for (const auto& [place, step] : matrix.steps) {
    if (place.second < first || place.second >= end || step->row->status == Status::skipped)
      continue;
    notes.add(step->label + " on " + matrix.columns.names[place.second], remarks_on(*step));
  }
  return notes.lines();
}

Table make_table(const Matrix& matrix, std::size_t first, bool speedups) {
  const std::size_t end = std::min(first + kColumnsPerTable, matrix.ladders.size());
  Table table{.id = matrix.subject + (speedups ? "/speedups" : "/times"),
              .caption = fmt::format("{}{}: {}.", matrix.subject, matrix.setting,
                                     speedups ? "speedup over the baseline" : "time in µs"),
              .columns = {{"variant", ColumnKind::name}}};
  for (std::size_t column = first; column < end; ++column) {
    table.columns.push_back({matrix.columns.names[column]});
  }
  const auto add_row = [&](const std::string& name, const auto& cell_in) {
    std::vector<Cell>& cells = table.rows.emplace_back(1, name);
    for (std::size_t column = first; column < end; ++column) cells.push_back(cell_in(column));
  };
  for (std::size_t row = 0; row < matrix.rows.names.size(); ++row) {
    add_row(matrix.rows.names[row], [&](std::size_t column) {
      const auto step = matrix.steps.find({row, column});
      if (step == matrix.steps.end()) return Cell();
      return speedups ? ratio_cell(*step->second) : outcome_cell(*step->second);
    });
  }
  if (speedups) {
    add_row("baseline", [&](std::size_t column) {
      const Ladder& ladder = *matrix.ladders[column];
      return Cell(ladder.baseline ? ladder.baseline->label : "");
    });
    add_row("baseline, µs", [&](std::size_t column) {
      const Ladder& ladder = *matrix.ladders[column];
      return ladder.baseline ? outcome_cell(*ladder.baseline) : Cell();
    });
  }
  add_row("clock, cache", [&](std::size_t column) {
    const Ladder& ladder = *matrix.ladders[column];
    return Cell(ladder.clock + ", " + ladder.context().cache);
  });
  table.notes = notes_of(matrix, first, end);
  return table;
}

}  // namespace

std::vector<Table> matrix_tables(const std::vector<Ladder>& ladders, Across across) {
  std::vector<Table> tables;
  for (const Matrix& matrix : make_matrices(ladders, across)) {
    for (const bool speedups : {false, true}) {
      for (std::size_t first = 0; first < matrix.ladders.size(); first += kColumnsPerTable) {
        tables.push_back(make_table(matrix, first, speedups));
      }
    }
  }
  return tables;
}

}  // namespace ladder
