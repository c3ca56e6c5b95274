// How far `best` trails our other variants and the peers, by shape and by problem.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/layouts.hpp"

namespace ladder {
namespace {

/// `best` on one shape, beside the fastest of our other variants and the fastest peer.
struct Standing {
  const Ladder* ladder;
  const Step* best = nullptr;
  const Step* ours = nullptr;
  const Step* peer = nullptr;

  /// As a share of the time of our fastest variant, which may be `best` itself.
  double lag() const {
    if (best->time == nullptr) return INFINITY;
    return ours == nullptr ? 0 : std::max(0.0, best->time->median / ours->time->median - 1);
  }
  double lead() const {
    if (best->time == nullptr) return 0;
    return peer == nullptr ? INFINITY : peer->time->median / best->time->median;
  }
};

using Standings = std::vector<Standing>;

Standing standing_in(const Ladder& ladder) {
  Standing standing{&ladder};
  for (const Step& step : ladder.steps) {
    if (step.row->variant == kBest) {
      standing.best = &step;
    } else if (step.enters_ratios()) {
      const Step*& fastest = step.row->role == "peer" ? standing.peer : standing.ours;
      if (fastest == nullptr || step.time->median < fastest->time->median) fastest = &step;
    }
  }
  return standing;
}

std::map<std::string, Standings> standings_by_problem(const std::vector<Ladder>& ladders) {
  std::map<std::string, Standings> found;
  for (const Ladder& ladder : ladders) {
    const Standing standing = standing_in(ladder);
    if (standing.best != nullptr) found[ladder.facts().problem].push_back(standing);
  }
  if (found.empty()) throw InputError("no row is of a variant named " + kBest);
  return found;
}

Cell lag_cell(double lag) {
  return std::isfinite(lag) ? Cell::of_number(fmt::format("{:.1f}", 100 * lag), "%") : "no time";
}

Cell lead_cell(double lead) {
  return std::isfinite(lead) && lead > 0 ? Cell::of_number(fmt::format("{:.2f}", lead), "×")
                                         : Cell();
}

std::string shape_of(const Ladder& ladder) {
  return ladder.point.empty() ? ladder.facts().case_name
                              : join(split(ladder.point.substr(1), '/'), " ");
}

/// Every row that is wrong or failed, and every `best` without a time: the figures leave them out.
/// And every row of a lower precision, which the figures may rest on.
std::vector<std::string> missing_rows(const std::map<std::string, Standings>& by_problem) {
  Notes notes;
  for (const auto& [problem, standings] : by_problem) {
    for (const Standing& standing : standings) {
      for (const Step& step : standing.ladder->steps) {
        if (step.enters_ratios() && !step.row->precision.empty()) {
          notes.add(fmt::format("{}'s {} on {}", problem, step.label, shape_of(*standing.ladder)),
                    {remarks_on(step).front()});
        }
        if (!step.row->broken() && (&step != standing.best || step.row->status == Status::ok))
          continue;
        notes.add(fmt::format("{}'s {} on {}", problem, step.label, shape_of(*standing.ladder)),
                  {to_string(step.row->status) + ": " + step.row->reason});
      }
    }
  }
  return notes.lines();
}

Table shape_table(const std::string& id, const std::string& caption, const Standings& standings) {
  Table table{.id = id,
              .caption = caption,
              .columns = {{"problem", ColumnKind::name},
                          {"shape", ColumnKind::prose},
                          {"best, µs"},
                          {"it picks", ColumnKind::prose},
                          {"fastest other", ColumnKind::name},
                          {"lag"},
                          {"fastest peer", ColumnKind::name},
                          {"lead"}}};
  for (const Standing& standing : standings) {
    const Ladder& ladder = *standing.ladder;
    const auto name = [](const Step* step) {
      return step != nullptr ? marked_name(step->row->variant, *step->row) : "";
    };
    table.rows.push_back({ladder.facts().problem, shape_of(ladder), outcome_cell(*standing.best),
                          standing.best->row->note, name(standing.ours), lag_cell(standing.lag()),
                          name(standing.peer), lead_cell(standing.lead())});
  }
  table.drop_empty_columns();
  return table;
}

Table summary_table(const std::map<std::string, Standings>& by_problem) {
  Table table{.id = "survey",
              .caption = "How far best lags our fastest variant, and leads the fastest peer",
              .columns = {{"problem", ColumnKind::name},
                          {"shapes"},
                          {"mean lag"},
                          {"worst lag"},
                          {"shapes with a peer"},
                          {"least lead"}}};
  for (const auto& [problem, standings] : by_problem) {
    double total_lag = 0, worst_lag = 0, least_lead = INFINITY;
    int with_peer = 0;
    for (const Standing& standing : standings) {
      total_lag += standing.lag();
      worst_lag = std::max(worst_lag, standing.lag());
      least_lead = std::min(least_lead, standing.lead());
      with_peer += standing.peer != nullptr ? 1 : 0;
    }
    table.rows.push_back({problem, Cell::of_number(std::to_string(standings.size())),
                          lag_cell(total_lag / static_cast<double>(standings.size())),
                          lag_cell(worst_lag), Cell::of_number(std::to_string(with_peer)),
                          lead_cell(least_lead)});
  }
  table.notes = missing_rows(by_problem);
  return table;
}

}  // namespace

std::vector<Table> survey_tables(const std::vector<Ladder>& ladders) {
  const std::map<std::string, Standings> by_problem = standings_by_problem(ladders);
  std::vector<Table> tables;
  tables.reserve(by_problem.size() + 1);
  for (const auto& [problem, standings] : by_problem) {
    tables.push_back(shape_table("survey/" + problem, "Survey of " + problem, standings));
  }
  tables.push_back(summary_table(by_problem));
  return tables;
}

Table headline_table(const std::vector<Ladder>& ladders) {
  Table table{.id = "headline",
              .caption = "How far best leads the fastest peer",
              .columns = {{"problem", ColumnKind::name},
                          {"cases"},
                          {"fastest peers", ColumnKind::prose},
                          {"least lead"},
                          {"geometric mean"},
                          {"greatest"},
                          {"most of a ceiling"}}};
  const std::map<std::string, Standings> by_problem = standings_by_problem(ladders);
  table.notes = missing_rows(by_problem);
  for (const auto& [problem, standings] : by_problem) {
    std::vector<std::string> peers;
    std::vector<double> leads;
    std::optional<Share> share;
    for (const Standing& standing : standings) {
      if (standing.peer == nullptr || standing.best->time == nullptr) continue;
      leads.push_back(standing.lead());
      const std::string peer = marked_name(standing.peer->row->variant, *standing.peer->row);
      if (!contains(peers, peer)) peers.push_back(peer);
      const std::optional<Share>& own = standing.best->share;
      if (own && (!share || own->fraction > share->fraction)) share = own;
    }
    if (leads.empty()) continue;
    double mean_log = 0;
    for (const double lead : leads) mean_log += std::log(lead) / static_cast<double>(leads.size());
    table.rows.push_back({problem, Cell::of_number(std::to_string(leads.size())), join(peers),
                          lead_cell(std::ranges::min(leads)), lead_cell(std::exp(mean_log)),
                          lead_cell(std::ranges::max(leads)), share ? share_cell(*share) : Cell()});
  }
  if (table.rows.empty()) throw InputError("no case has times of both " + kBest + " and a peer");
  return table;
}

std::vector<Table> worst_shape_tables(const std::vector<Ladder>& ladders) {
  const std::map<std::string, Standings> by_problem = standings_by_problem(ladders);
  Standings worst;
  for (const auto& [problem, standings] : by_problem) {
    const auto most_lag = std::ranges::max_element(standings, {}, &Standing::lag);
    const auto least_lead = std::ranges::min_element(standings, {}, &Standing::lead);
    worst.push_back(*most_lag);
    if (least_lead != most_lag && least_lead->peer != nullptr) worst.push_back(*least_lead);
  }
  return {summary_table(by_problem),
          shape_table("survey/worst", "Each problem's worst lag and least lead", worst)};
}

}  // namespace ladder
