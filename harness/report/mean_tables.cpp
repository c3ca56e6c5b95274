// Many cases, as from a folder of files, in one table with their geometric mean.
#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/layouts.hpp"

namespace ladder {
namespace {

/// Over one baseline for all cases, or a mean would mean nothing.
std::optional<double> speedup_of(const Step* step, const Ladder& ladder,
                                 const std::string& baseline) {
  if (step == nullptr || !step->enters_ratios() || !ladder.baseline ||
      ladder.baseline->label != baseline) {
    return {};
  }
  return step->over_baseline ? step->over_baseline->ratio : 1;
}

/// Here the rivals lie along a row, so only a row's best keeps a merit, and all such are equal.
void mark_best(std::vector<Cell>& row) {
  const std::optional<double> best = std::ranges::max(row, {}, &Cell::merit).merit;
  for (Cell& cell : row)
    cell.merit = best && cell.merit == best ? std::optional(1.0) : std::nullopt;
}

Table mean_table(const std::vector<const Ladder*>& ladders) {
  const Ladder& first = *ladders.front();
  std::string baseline = first.missing_baseline;
  if (baseline.empty() && first.baseline) baseline = first.baseline->label;
  const std::string subject = first.facts().problem + first.point;
  Table table{.id = subject + "/means",
              .caption = fmt::format("{} on {}: speedup over {}, {} clock.", subject, first.machine,
                                     baseline, first.clock),
              .columns = {{"case", ColumnKind::name}, {baseline + ", µs"}}};
  std::vector<std::string> labels;
  for (const Ladder* ladder : ladders) {
    for (const Step& step : ladder->steps) {
      if (step.label == baseline || step.row->skipped_for == kForNoGpu ||
          contains(labels, step.label))
        continue;
      labels.push_back(step.label);
      table.columns.push_back({marked_name(step.label, *step.row)});
    }
  }

  std::vector<double> log_sums(labels.size());
  std::vector<std::size_t> counts(labels.size());
  Notes notes;
  for (const Ladder* ladder : ladders) {
    const bool has_baseline = ladder->baseline && ladder->baseline->label == baseline;
    std::vector<Cell> cells = {ladder->facts().case_name,
                               has_baseline ? outcome_cell(*ladder->baseline) : "no time"};
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const auto found = std::ranges::find(ladder->steps, labels[i], &Step::label);
      const Step* const step = found == ladder->steps.end() ? nullptr : &*found;
      if (const auto speedup = speedup_of(step, *ladder, baseline)) {
        cells.push_back(speedup_cell(step->over_baseline.value()));
        log_sums[i] += std::log(*speedup);
        ++counts[i];
      } else {
        cells.push_back(step != nullptr && step->time == nullptr ? outcome_cell(*step) : Cell());
      }
      if (step != nullptr)
        notes.add(labels[i] + " on " + ladder->facts().case_name, remarks_on(*step));
    }
    table.rows.push_back(std::move(cells));
  }
  std::vector<Cell>& means = table.rows.emplace_back(std::vector<Cell>{"geometric mean", ""});
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::string coverage =
        counts[i] < ladders.size() ? fmt::format(" ({} of {})", counts[i], ladders.size()) : "";
    const double mean = std::exp(log_sums[i] / static_cast<double>(counts[i]));
    means.push_back(counts[i] == 0 ? Cell()
                                   : Cell::of_number(fmt::format("{:.2f}", mean), "×" + coverage));
    if (coverage.empty() && mean > 1) means.back().merit = mean;
  }
  for (std::vector<Cell>& row : table.rows) mark_best(row);
  table.notes = notes.lines();
  return table;
}

}  // namespace

std::vector<Table> mean_tables(const std::vector<Ladder>& ladders) {
  std::vector<std::vector<const Ladder*>> groups;
  std::map<std::vector<std::string>, std::size_t> places;
  for (const Ladder& ladder : ladders) {
    const auto [place, added] = places.try_emplace(
        {ladder.machine, ladder.facts().problem, ladder.point, ladder.clock}, groups.size());
    (added ? groups.emplace_back() : groups[place->second]).push_back(&ladder);
  }
  std::vector<Table> tables(groups.size());
  std::ranges::transform(groups, tables.begin(), mean_table);
  return tables;
}

}  // namespace ladder
