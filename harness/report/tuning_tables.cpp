// What `ladder tune` found.
#include <fmt/format.h>

#include "core/instance.hpp"
#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/layouts.hpp"
#include "results/winners.hpp"

namespace ladder {
namespace {

constexpr std::size_t kFinalistsShown = 5;

std::string case_title(const SearchRecord& search) {
  return search.problem + "/" + search.case_name + sweep_suffix(search.sweep);
}

/// The knobs that the search varied, at their defaults.
Parameters varied_knobs(const SearchRecord& search) {
  return search.attempts.empty() ? Parameters() : search.attempts.front().knobs;
}

std::string setting_text(const SearchRecord& search, const Parameters& knobs) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : varied_knobs(search)) {
    if (knobs.contains(name)) parts.push_back(name + "=" + to_string(knobs.at(name)));
  }
  return join(parts, " ");
}

const Row* defaults_row(const SearchRecord& search, const std::vector<const Row*>& finalists) {
  const auto found =
      std::ranges::find(finalists, setting_text(search, varied_knobs(search)),
                        [&](const Row* row) { return setting_text(search, row->knobs); });
  return found == finalists.end() ? nullptr : *found;
}

Cell gain_cell(const Row* over, const Row& row) {
  if (over == nullptr) return {};
  return over == &row ? "defaults" : speedup_cell(paired_speedup(over->headline(), row.headline()));
}

/// A line for each way in which settings failed, with the first that did.
std::vector<std::string> failure_notes(const SearchRecord& search) {
  static const std::map<Ending, const char*> kWords = {
      {Ending::wrong, "gave a wrong answer"},    {Ending::not_compiled, "did not compile"},
      {Ending::not_launched, "did not launch"},  {Ending::crashed, "crashed"},
      {Ending::too_long, "did not end in time"}, {Ending::unsupported, "could not serve the case"}};
  std::vector<std::string> notes;
  for (const auto& [ending, words] : kWords) {
    const auto first = std::ranges::find(search.attempts, ending, &Attempt::ending);
    if (first == search.attempts.end()) continue;
    notes.push_back(fmt::format(
        "{} {}, first {}: {}", std::ranges::count(search.attempts, ending, &Attempt::ending), words,
        first == search.attempts.begin() ? "the defaults" : setting_text(search, first->knobs),
        first->reason));
  }
  return notes;
}

Table finalists_table(const SearchRecord& search, const TunedVariant& variant) {
  const Results& results = *variant.results;
  const std::vector<const Row*> finalists = finalists_of(search, results);
  const auto tried = std::ssize(search.attempts);
  const std::string extent = search.size == 0       ? std::to_string(tried)
                             : tried >= search.size ? fmt::format("all {}", tried)
                                                    : fmt::format("{} of {}", tried, search.size);
  Table table{
      .id = "tuning/" + search.variant + "/" + case_title(search),
      .caption = fmt::format("{} on {}, {}: {} setting{} tried, {} timed{}.", search.variant,
                             case_title(search), machine_of(results.context), extent,
                             tried == 1 && search.size <= 1 ? "" : "s",
                             std::ranges::count(search.attempts, Ending::timed, &Attempt::ending),
                             finalists.empty() ? ", and no winner" : ""),
      .notes = failure_notes(search)};
  if (finalists.empty()) {
    table.columns = {{"winner", ColumnKind::name}};
    table.rows = {{Cell("none")}};
    return table;
  }
  if (const SearchRecord* other = where_wrong(*finalists[0], variant))
    table.notes.push_back("The winner is for this case alone: it was wrong on " +
                          case_title(*other) + ".");
  for (const auto& [name, value] : varied_knobs(search)) table.columns.push_back({name});
  table.columns.insert(
      table.columns.end(),
      {{finalists[0]->clock + " µs"}, {"over defaults"}, {"against the winner", ColumnKind::name}});
  const Row* const defaults = defaults_row(search, finalists);
  for (const Row* row : finalists) {
    if (table.rows.size() >= kFinalistsShown && row != defaults) continue;
    std::vector<Cell>& cells = table.rows.emplace_back();
    for (const auto& [name, value] : varied_knobs(search))
      cells.emplace_back(to_string(row->knobs.at(name)));
    const Verdict verdict = paired_speedup(finalists[0]->headline(), row->headline()).verdict;
    cells.insert(cells.end(), {time_cell(row->headline()), gain_cell(defaults, *row),
                               row == finalists[0] ? "winner" : to_string(verdict)});
  }
  return table;
}

/// For each value of a knob, how much is lost by holding the knob there and tuning the others.
Table knobs_table(const SearchRecord& search) {
  constexpr std::size_t kValuesShown = 6;
  std::multimap<double, std::vector<Cell>, std::greater<>> rows;
  for (const auto& [name, value] : varied_knobs(search)) {
    std::map<std::string, double> fastest;
    for (const Attempt& attempt : search.attempts) {
      if (attempt.ending != Ending::timed) continue;
      double& us = fastest.try_emplace(to_string(attempt.knobs.at(name)), INFINITY).first->second;
      us = std::min(us, attempt.us);
    }
    std::multimap<double, std::string> ranked;
    for (const auto& [text, us] : fastest) ranked.emplace(us, text);
    if (ranked.size() < 2) continue;
    const auto loss = [&](double us) { return 100 * (us / ranked.begin()->first - 1); };
    std::vector<std::string> values;
    for (const auto& [us, text] : ranked) {
      if (values.size() < kValuesShown)
        values.push_back(fmt::format("{} (+{:.0f}%)", text, loss(us)));
    }
    values.front() = ranked.begin()->second;
    if (ranked.size() > kValuesShown) values.emplace_back("...");
    const double worst = loss(ranked.rbegin()->first);
    rows.insert({worst, {name, Cell::of_number(fmt::format("{:.0f}", worst), "%"), join(values)}});
  }
  Table table{
      .id = "knobs/" + search.variant + "/" + case_title(search),
      .caption =
          "Which knobs matter: the time added by holding one at a value, with the others at their "
          "best.",
      .columns = {
          {"knob", ColumnKind::name}, {"at worst"}, {"values, from the best", ColumnKind::prose}}};
  for (const auto& [worst, cells] : rows) table.rows.push_back(cells);
  return table;
}

Table cases_table(const TunedVariant& variant) {
  const SearchRecord& first = *variant.searches.front();
  Table table{
      .id = "winners/" + first.variant + "/" + typed_problem(first),
      .caption = fmt::format("{} on all cases of {}. {}", first.variant, typed_problem(first),
                             variant.overall.empty()
                                 ? "No finalist passed on all of them."
                                 : "The best single setting is " +
                                       setting_text(first, variant.overall[0]->knobs) + "."),
      .columns = {{"case", ColumnKind::name},
                  {"winner", ColumnKind::prose},
                  {"µs"},
                  {"over defaults"},
                  {"single setting, µs"}}};
  auto overall = variant.overall.begin();
  for (const SearchRecord* search : variant.searches) {
    const std::vector<const Row*> finalists = finalists_of(*search, *variant.results);
    std::vector<Cell>& cells = table.rows.emplace_back(table.columns.size(), Cell());
    cells[0] = search->case_name + sweep_suffix(search->sweep);
    cells[1] = finalists.empty() ? "none" : setting_text(*search, finalists[0]->knobs);
    if (finalists.empty()) continue;
    cells[2] = time_cell(finalists[0]->headline());
    cells[3] = gain_cell(defaults_row(*search, finalists), *finalists[0]);
    if (overall != variant.overall.end()) cells[4] = time_cell((*overall++)->headline());
  }
  return table;
}

}  // namespace

std::vector<Table> tuning_tables(const std::vector<Source>& sources) {
  std::vector<Table> tables;
  for (const Source& source : sources) {
    for (const TunedVariant& variant : tuned_variants(source.results)) {
      for (const SearchRecord* search : variant.searches) {
        tables.push_back(finalists_table(*search, variant));
        tables.back().drop_empty_columns();
        if (Table knobs = knobs_table(*search); !knobs.rows.empty()) tables.push_back(knobs);
      }
      if (variant.searches.size() == 1) continue;
      tables.push_back(cases_table(variant));
      tables.back().drop_empty_columns();
    }
  }
  return tables;
}

}  // namespace ladder
