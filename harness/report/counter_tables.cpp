#include <fmt/format.h>

#include <map>

#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/layouts.hpp"

namespace ladder {
namespace {

const Ladder* find_ladder(const std::vector<Ladder>& ladders, const std::string& machine,
                          const Counters& counters) {
  const auto found = std::ranges::find_if(ladders, [&](const Ladder& ladder) {
    return ladder.machine == machine && ladder.facts().problem == counters.problem &&
           ladder.facts().digest == counters.digest;
  });
  return found == ladders.end() ? nullptr : &*found;
}

Table empty_table(const Counters& counters, const std::string& machine, const Ladder* ladder) {
  const std::string name = counters.problem + "/" + counters.case_name;
  return {.id = name + "/counters",
          .caption = fmt::format("{} on {}: Nsight Compute counters of one launch.", name, machine),
          .columns = {{"variant", ColumnKind::name},
                      {(ladder != nullptr ? ladder->clock : "") + " µs"},
                      {"sectors / request"},
                      {"DRAM / minimum"},
                      {"occupancy"},
                      {"warp instructions"},
                      {"bank conflicts"},
                      {"spills"},
                      {"top stall"}}};
}

Cell fixed(const std::optional<double>& value, int decimals, const char* after = "") {
  return value ? Cell::of_number(fmt::format("{:.{}f}", *value, decimals), after) : Cell();
}

Cell scaled(const std::optional<double>& value, const char* unit = "") {
  return value ? with_prefix(*value, unit) : Cell();
}

std::vector<Cell> cells_of(const Counters& counters, const Ladder* ladder) {
  Cell time;
  if (ladder != nullptr) {
    const auto step = std::ranges::find(ladder->steps, counters.variant, &Step::label);
    if (step != ladder->steps.end()) time = outcome_cell(*step);
  }
  std::optional<double> traffic;
  if (counters.dram_bytes && counters.minimum_bytes > 0) {
    traffic = *counters.dram_bytes / counters.minimum_bytes;
  }
  return {counters.variant,
          time,
          fixed(counters.sectors_per_request, 1),
          fixed(traffic, 2, "×"),
          fixed(counters.occupancy_percent, 0, "%"),
          scaled(counters.instructions),
          scaled(counters.bank_conflicts),
          scaled(counters.spill_bytes, "B"),
          counters.top_stall};
}

}  // namespace

std::vector<Table> counter_tables(const std::vector<Source>& sources,
                                  const std::vector<Ladder>& ladders) {
  std::vector<Table> tables;
  std::map<std::string, std::size_t> places;
  for (const Source& source : sources) {
    const std::string machine = machine_of(source.results.context);
    for (const Counters& counters : source.results.counters) {
      const Ladder* const ladder = find_ladder(ladders, machine, counters);
      const auto [place, added] =
          places.try_emplace(join({machine, counters.problem, counters.digest}), tables.size());
      if (added) tables.push_back(empty_table(counters, machine, ladder));
      if (added && ladder == nullptr && !ladders.empty()) {
        tables.back().notes.emplace_back("Profiled on other inputs than those that were timed.");
      }
      Table& table = tables[place->second];
      table.rows.push_back(cells_of(counters, ladder));
      if (!counters.partial) continue;
      table.notes.push_back(fmt::format("{}: only its first {} kernels, so it has no totals.",
                                        counters.variant, counters.kernels));
    }
  }
  for (Table& table : tables) table.drop_empty_columns();
  return tables;
}

}  // namespace ladder
