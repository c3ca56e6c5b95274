#include <fmt/format.h>

#include <map>
#include <span>

#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/explanation.hpp"
#include "report/layouts.hpp"
#include "report/profiles.hpp"

namespace ladder {
namespace {

/// The counters of one card on one set of inputs.
struct ProfiledCase {
  std::string machine;
  /// Those that were timed on them.
  std::vector<const Ladder*> ladders = {};
  std::vector<std::pair<const Counters*, const Source*>> members = {};

  const Counters& facts() const { return *members.front().first; }
};

std::vector<ProfiledCase> profiled_cases(const std::vector<Source>& sources,
                                         const std::vector<Ladder>& ladders) {
  std::vector<ProfiledCase> cases;
  std::map<std::string, std::size_t> places;
  for (const Source& source : sources) {
    const std::string machine = machine_of(source.results.context);
    for (const Counters& counters : source.results.counters) {
      const auto [place, added] =
          places.try_emplace(join({machine, counters.problem, counters.digest}), cases.size());
      if (added) {
        ProfiledCase& profiled = cases.emplace_back(ProfiledCase{machine});
        for (const Ladder& ladder : ladders) {
          if (ladder.machine == machine && ladder.facts().problem == counters.problem &&
              ladder.facts().digest == counters.digest)
            profiled.ladders.push_back(&ladder);
        }
      }
      cases[place->second].members.emplace_back(&counters, &source);
    }
  }
  return cases;
}

/// With the knobs in which it differs from others of its variant.
std::string label_of(const Counters& counters, const ProfiledCase& all) {
  Parameters telling;
  for (const auto& [other, source] : all.members) {
    if (other->variant != counters.variant) continue;
    for (const auto& [name, value] : counters.knobs) {
      if (!other->knobs.contains(name) || other->knobs.at(name) != value) telling.set(name, value);
    }
  }
  return counters.variant + sweep_suffix(telling);
}

Table titled(const ProfiledCase& profiled, const char* id, const char* what,
             std::vector<Column> columns) {
  const Counters& facts = profiled.facts();
  Parameters point;
  for (const auto& [name, value] : facts.sweep) {
    if (!facts.knobs.contains(name)) point.set(name, value);
  }
  const std::string name = facts.problem + "/" + facts.case_name + sweep_suffix(point);
  columns.insert(columns.begin(), {"variant", ColumnKind::name});
  return {name + "/" + id, fmt::format("{} on {}: {}.", name, profiled.machine, what), columns};
}

Cell fixed(const std::optional<double>& value, int decimals, const char* after = "") {
  return value ? Cell::of_number(fmt::format("{:.{}f}", *value, decimals), after) : Cell();
}

Cell scaled(const std::optional<double>& value, const char* unit = "") {
  return value ? with_prefix(*value, unit) : Cell();
}

/// The time of the step that the counters belong to. If there is none, `remarks` gets the reason.
Cell time_of(const Counters& counters, const Source& source, const ProfiledCase& profiled,
             std::vector<std::string>& remarks) {
  std::optional<std::string> difference;
  for (const Ladder* ladder : profiled.ladders) {
    for (const Step& step : ladder->steps) {
      if (step.row->variant != counters.variant || ladder->clock != profiled.ladders.front()->clock)
        continue;
      difference = mismatch(counters, source, step);
      if (!difference) return outcome_cell(step);
    }
  }
  if (difference) remarks.push_back("profiled " + *difference + ", so no time stands beside it");
  return {};
}

Table totals_table(const ProfiledCase& profiled, bool has_times) {
  Table table = titled(profiled, "counters", "Nsight Compute counters of one launch",
                       {{(profiled.ladders.empty() ? "" : profiled.ladders.front()->clock) + " µs"},
                        {"sectors / request"},
                        {"DRAM / minimum"},
                        {"L2 traffic"},
                        {"occupancy"},
                        {"warp instructions"},
                        {"bank conflicts"},
                        {"spills"},
                        {"top stall"}});
  std::vector<std::string> metrics;
  for (const auto& [counters, source] : profiled.members) {
    for (const auto& [name, value] : counters->metrics) {
      if (!contains(metrics, name)) table.columns.push_back({metrics.emplace_back(name)});
    }
  }
  Notes notes;
  for (const auto& [counters, source] : profiled.members) {
    std::vector<std::string> remarks;
    const bool has_traffic = counters->dram_bytes && counters->minimum_bytes > 0;
    std::vector<Cell>& cells = table.rows.emplace_back(std::vector<Cell>{
        label_of(*counters, profiled), time_of(*counters, *source, profiled, remarks),
        fixed(counters->sectors_per_request, 1),
        has_traffic ? fixed(counters->dram_bytes.value_or(0) / counters->minimum_bytes, 2, "×")
                    : Cell(),
        scaled(counters->l2_bytes, "B"), fixed(counters->occupancy_percent, 0, "%"),
        scaled(counters->instructions), scaled(counters->bank_conflicts),
        scaled(counters->spill_bytes, "B"), counters->top_stall});
    for (const std::string& name : metrics)
      cells.push_back(counters->metrics.contains(name) ? scaled(counters->metrics.real(name))
                                                       : Cell());
    if (counters->partial)
      remarks.push_back(
          fmt::format("only {} of its kernels, so it has no totals", counters->kernels));
    if (counters->sampled) remarks.emplace_back("one launch of each kernel stands for its repeats");
    notes.add(cells.front().text(), remarks);
  }
  table.notes = notes.lines();
  if (has_times && profiled.ladders.empty())
    table.notes.emplace_back(
        "Profiled on another card or other inputs than those that were timed.");
  return table;
}

Table kernels_table(const ProfiledCase& profiled) {
  Table table = titled(profiled, "kernels",
                       "the longest kernel of each, and how near it comes to the card's peaks",
                       {{"kernel", ColumnKind::name},
                        {"of the time"},
                        {"blocks"},
                        {"threads"},
                        {"waves"},
                        {"registers"},
                        {"shared memory"},
                        {"tensor cores"},
                        {"compute"},
                        {"memory"}});
  for (const auto& [counters, source] : profiled.members) {
    if (!counters->longest) continue;
    const Parameters& figures = counters->longest->figures;
    const auto of = [&](const char* name) {
      return figures.contains(name) ? std::optional(figures.real(name)) : std::nullopt;
    };
    const std::string label = label_of(*counters, profiled);
    table.rows.push_back({label, counters->longest->name, fixed(of("time_percent"), 0, "%"),
                          fixed(of("blocks"), 0), fixed(of("threads"), 0), fixed(of("waves"), 2),
                          fixed(of("registers"), 0), scaled(of("shared_bytes"), "B"),
                          fixed(of("tensor_percent"), 0, "%"), fixed(of("compute_percent"), 0, "%"),
                          fixed(of("memory_percent"), 0, "%")});
    const auto parent = std::ranges::find(profiled.members, counters->parent,
                                          [](const auto& member) { return member.first->variant; });
    const std::string sentence =
        explain(*counters, parent == profiled.members.end() ? nullptr : parent->first);
    if (!sentence.empty()) table.notes.push_back(fmt::format("{}: {}.", label, sentence));
  }
  return table;
}

}  // namespace

Table counters_beside(const Counters& step, const Counters* parent) {
  const Source none;
  ProfiledCase both{""};
  if (parent != nullptr) both.members.emplace_back(parent, &none);
  both.members.emplace_back(&step, &none);
  Table table = totals_table(both, false);
  table.caption.clear();
  table.drop_empty_columns();
  return table;
}

std::vector<Table> counter_tables(const std::vector<Source>& sources,
                                  const std::vector<Ladder>& ladders) {
  std::vector<Table> tables;
  for (const ProfiledCase& profiled : profiled_cases(sources, ladders)) {
    tables.push_back(totals_table(profiled, !ladders.empty()));
    if (Table kernels = kernels_table(profiled); !kernels.rows.empty())
      tables.push_back(std::move(kernels));
  }
  for (Table& table : tables) table.drop_empty_columns();
  return tables;
}

}  // namespace ladder
