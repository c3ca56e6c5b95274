#include <fmt/format.h>

#include "report/cells.hpp"
#include "report/layouts.hpp"

namespace ladder {
namespace {

Cell measured(const Row& row, const char* name, double scale = 1) {
  const auto found = row.measurements.find(name);
  if (found == row.measurements.end()) return {};
  const Timing& of = found->second;
  return with_uncertainty(of.median * scale, of.low * scale, of.high * scale);
}

}  // namespace

std::optional<Table> sustained_table(const Ladder& ladder) {
  const std::string rate = ladder.facts().work_unit + "/s";
  Table table{.id = name_of(ladder) + "/sustained",
              .caption = fmt::format("{} on {}: single launches on the device clock, {} cache, "
                                     "beside launches back to back, whose cache is warm.",
                                     name_of(ladder), ladder.machine, ladder.context().cache),
              .columns = {{"variant", ColumnKind::name},
                          {"burst µs"},
                          {"sustained µs"},
                          {"burst " + rate},
                          {"sustained " + rate},
                          {"mJ a launch"},
                          {"W"},
                          {"MHz"}}};
  Notes notes;
  bool has_figures = false;
  for (const Step& step : ladder.steps) {
    const Row& row = *step.row;
    if (row.broken()) {
      notes.add(step.label, {to_string(row.status) + ", " + row.reason});
      table.rows.push_back({marked_name(step.label, row), to_string(row.status)});
      table.rows.back().resize(table.columns.size());
      continue;
    }
    if (!row.sustained_remark.empty()) notes.add(step.label, {row.sustained_remark});
    if (row.timing("sustained") == nullptr && row.sustained_remark.empty()) continue;
    has_figures = true;
    const auto rate_on = [&](const char* clock) {
      return row.timing(clock) != nullptr ? with_prefix(row.work / row.timing(clock)->median * 1e6)
                                          : Cell();
    };
    table.rows.push_back({marked_name(step.label, row), measured(row, "device_us"),
                          measured(row, "sustained_us"), rate_on("device"), rate_on("sustained"),
                          measured(row, "energy_j", 1e3), measured(row, "power_w"),
                          measured(row, "sustained_mhz")});
  }
  if (!has_figures) return {};
  table.notes = notes.lines();
  table.drop_empty_columns();
  return table;
}

}  // namespace ladder
