#include "report/profiles.hpp"

#include <map>

#include "core/instance.hpp"

namespace ladder {

std::optional<std::string> mismatch(const Counters& counters, const Source& profiled,
                                    const Step& step) {
  const Row& row = *step.row;
  const Context &ours = profiled.results.context, &theirs = step.source->results.context;
  if (ours.cache != theirs.cache) return "in another cache mode";
  if (ours.compiler != theirs.compiler || ours.flags != theirs.flags)
    return "with another compiler or other flags";
  if (ours.multiprocessors != theirs.multiprocessors &&
      ours.multiprocessors * theirs.multiprocessors > 0)
    return "on another share of the card";
  if (counters.code.empty() || row.code.empty()) {
    // Files that record neither code nor knobs still name their commit.
    const bool is_same = !ours.commit.empty() && ours.commit == theirs.commit && !ours.dirty &&
                         !theirs.dirty && to_settings(row.knobs).empty();
    return is_same ? std::nullopt
                   : std::optional<std::string>("with code or knobs that may differ");
  }
  if (to_settings(counters.knobs) != to_settings(row.knobs)) return "with other knobs";
  return counters.code == row.code ? std::nullopt : std::optional<std::string>("with other code");
}

void attach_counters(const std::vector<Source>& sources, std::vector<Ladder>& ladders) {
  using Key = std::array<std::string, 4>;
  std::multimap<Key, std::pair<const Counters*, const Source*>> all;
  for (const Source& source : sources) {
    for (const Counters& counters : source.results.counters)
      all.insert({{machine_of(source.results.context), counters.problem, counters.variant,
                   counters.digest},
                  {&counters, &source}});
  }
  if (all.empty()) return;
  for (Ladder& ladder : ladders) {
    for (Step& step : ladder.steps) {
      const auto [first, last] =
          all.equal_range({machine_of(step.source->results.context), step.row->problem,
                           step.row->variant, step.row->digest});
      for (auto found = first; found != last; ++found) {
        if (!mismatch(*found->second.first, *found->second.second, step))
          step.counters = found->second.first;
      }
    }
  }
}

}  // namespace ladder
