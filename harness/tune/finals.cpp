#include "tune/finals.hpp"

#include "measure/rounds.hpp"

namespace ladder {
namespace {

constexpr std::size_t kLeastFinalists = 3, kMostFinalists = 8;
/// A few launches can be this far off, so a setting within it of the fastest may yet win.
constexpr double kWithinReach = 1.1;

std::vector<const Attempt*> leaders(const Study& study, std::size_t most) {
  std::vector<const Attempt*> ranking = study.ranking();
  std::size_t count = std::min(kLeastFinalists, ranking.size());
  while (count < std::min(most, ranking.size()) &&
         ranking[count]->us < kWithinReach * ranking[0]->us)
    ++count;
  ranking.resize(count);
  return ranking;
}

Attempt* attempt_at(Study& study, const Parameters& knobs) {
  std::vector<Attempt>& attempts = study.record.attempts;
  const auto found = std::ranges::find(attempts, to_settings(knobs), [](const Attempt& attempt) {
    return to_settings(attempt.knobs);
  });
  return found == attempts.end() ? nullptr : &*found;
}

/// Without repeats, or any that is known to fail. The fastest is the last.
std::vector<Parameters> field_of(Study& study, const std::vector<Parameters>& guests,
                                 std::size_t most) {
  std::vector<Parameters> field;
  for (const Attempt* attempt : leaders(study, most)) field.push_back(attempt->knobs);
  field.insert(field.end(), guests.begin(), guests.end());
  field.push_back(study.space.defaults());
  std::set<Settings> seen;
  std::erase_if(field, [&](const Parameters& knobs) {
    const Attempt* const attempt = attempt_at(study, knobs);
    return !seen.insert(to_settings(knobs)).second ||
           (attempt != nullptr && attempt->ending != Ending::timed);
  });
  std::ranges::reverse(field);
  return field;
}

}  // namespace

std::vector<Parameters> all_rounders(const Study& study, const std::vector<Study>& studies) {
  // A case on which a setting was not tried counts as if it had taken twice the fastest's.
  struct Standing {
    Parameters knobs;
    double gain = 0;
    bool has_failed = false;
  };
  std::map<Settings, Standing> standings;
  for (const Study& other : studies) {
    const std::vector<const Attempt*> ranking = other.ranking();
    if (!other.is_like(study) || ranking.empty()) continue;
    for (const Attempt& attempt : other.record.attempts) {
      Standing& standing = standings[to_settings(attempt.knobs)];
      standing.knobs = attempt.knobs;
      if (attempt.ending == Ending::timed) {
        standing.gain += std::log(2 * ranking[0]->us / attempt.us);
      } else {
        standing.has_failed = true;
      }
    }
  }
  std::multimap<double, Parameters, std::greater<>> ranked;
  for (const auto& [settings, standing] : standings) {
    if (!standing.has_failed) ranked.emplace(standing.gain, standing.knobs);
  }
  std::vector<Parameters> best;
  for (const auto& [gain, knobs] : ranked) {
    if (best.size() < kLeastFinalists) best.push_back(knobs);
  }
  return best;
}

double finals_seconds(const Study& study) {
  const double fastest_us = study.fastest_us;
  constexpr double kLeastTurnMicroseconds = 3'000, kCheckedLaunches = 8, kClocks = 2;
  const double turns = kClocks * rounds_for(fastest_us) + kCheckedLaunches;
  return 0.5 + study.start_seconds +
         1e-6 * (kMostFinalists + 1) * turns * std::max(fastest_us, kLeastTurnMicroseconds);
}

bool has_heard(const Study& study, const std::vector<Parameters>& guests) {
  return std::ranges::all_of(
      guests, [&](const Parameters& knobs) { return study.heard.contains(to_settings(knobs)); });
}

Outcome run_finals(Study& study, const std::vector<Parameters>& guests,
                   const Supervision& supervision) {
  Outcome outcome{.rows = {{}}};
  for (std::size_t most = kMostFinalists; !study.ranking().empty(); most *= 2) {
    const std::vector<Parameters> field = field_of(study, guests, most);
    Job job = study.job;
    job.task = Task::finals;
    job.entries.clear();
    for (const Parameters& knobs : field) job.entries.push_back(study.entry_at(knobs));
    study.heard.clear();
    for (const Parameters& knobs : field) study.heard.insert(to_settings(knobs));
    const Parameters favourite = study.ranking().front()->knobs;
    outcome = supervise(job, supervision);

    const std::vector<Row>& rows = outcome.rows.front();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (rows[i].status == Status::ok) continue;
      const Ending ending = rows[i].status == Status::wrong    ? Ending::wrong
                            : rows[i].status == Status::failed ? Ending::crashed
                                                               : Ending::unsupported;
      Attempt* const attempt = attempt_at(study, field[i]);
      (attempt != nullptr ? *attempt : study.record.attempts.emplace_back()) =
          Attempt{field[i], ending, 0, rows[i].reason};
    }
    if (attempt_at(study, favourite)->ending == Ending::timed) break;
  }
  study.record.finalists.clear();
  std::multimap<double, std::string> passed;
  for (const Row& row : outcome.rows.front()) {
    if (row.status == Status::ok) passed.emplace(row.headline().median, row.name);
  }
  for (const auto& [microseconds, name] : passed) study.record.finalists.push_back(name);
  return outcome;
}

}  // namespace ladder
