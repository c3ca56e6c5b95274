#include "report/ladders.hpp"

#include <fmt/format.h>

#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "core/text.hpp"
#include "report/profiles.hpp"

namespace ladder {
namespace {

const std::string kNaive = "naive";

/// The part of a row's sweep that is over knobs, or else the part that is over parameters.
std::string sweep_part(const Row& row, bool knobs) {
  Parameters part;
  for (const auto& [name, value] : row.sweep) {
    if (row.knobs.contains(name) == knobs) part.set(name, value);
  }
  return sweep_suffix(part);
}

bool shares_a_label(const Ladder& a, const Ladder& b) {
  std::set<std::string_view> labels;
  for (const Step& step : a.steps) labels.insert(step.label);
  return std::ranges::any_of(b.steps,
                             [&](const Step& step) { return labels.contains(step.label); });
}

using Key = std::tuple<std::string, std::string, std::string, std::string>;

Key key_of(const Ladder& ladder) {
  return {machine_of(ladder.context()), ladder.facts().problem, ladder.facts().case_name,
          ladder.point};
}

std::vector<Ladder> group(const Source& source) {
  std::vector<Ladder> ladders;
  std::unordered_map<std::string, std::size_t> places;
  for (const Row& row : source.results.rows) {
    const std::string point = sweep_part(row, false);
    const auto [place, added] =
        places.try_emplace(row.problem + '\0' + row.case_name + '\0' + point, ladders.size());
    if (added) ladders.push_back({machine_of(source.results.context), point, row.clock});
    Ladder& ladder = ladders[place->second];
    ladder.steps.push_back({&row, &source, row.variant + sweep_part(row, true)});
    require_comparable(ladder.facts(), source, row, source);
  }
  return ladders;
}

/// A peer's own program says how it was timed where a study gives its flags.
bool is_from_outside(const Step& step) {
  return step.row->role == "peer" && step.row->prepare_us == 0;
}

void require_same_conditions(const Ladder& earlier, const Ladder& later) {
  const auto timed = [](const Step& step) { return step.row->status == Status::ok; };
  const auto newcomer = std::ranges::find_if(later.steps, timed);
  if (newcomer == later.steps.end()) return;
  for (const Step& step : earlier.steps) {
    if (!timed(step)) continue;
    const Conditions which{.flags = !is_from_outside(step) && !is_from_outside(*newcomer)};
    for (const std::string& difference :
         different_conditions(*step.source, *newcomer->source, which)) {
      throw InputError("no ratio is made across different " + difference);
    }
  }
}

/// Rows of a later file join an earlier file's ladder, as peers do, unless they repeat its rows.
std::vector<Ladder> merge(const std::vector<Source>& sources) {
  std::vector<Ladder> merged;
  std::map<Key, std::size_t> places;
  for (const Source& source : sources) {
    for (Ladder& ladder : group(source)) {
      const auto [place, added] = places.try_emplace(key_of(ladder), merged.size());
      if (!added) {
        Ladder& earlier = merged[place->second];
        require_comparable(earlier.facts(), *earlier.steps.front().source, ladder.facts(), source);
        if (!shares_a_label(earlier, ladder)) {
          require_same_conditions(earlier, ladder);
          earlier.steps.insert(earlier.steps.end(), ladder.steps.begin(), ladder.steps.end());
          continue;
        }
        ladder.machine += " (" + source.file + ")";
      }
      merged.push_back(std::move(ladder));
    }
  }
  return merged;
}

using Places = std::unordered_map<std::string, std::size_t>;

/// By label and by variant. A variant whose knobs are swept stands at its fastest setting, so that
/// no gain over it is inflated.
Places places_of(const std::vector<Step>& steps) {
  Places places;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (!steps[i].enters_ratios()) continue;
    places[steps[i].label] = i;
    std::size_t& fastest = places.try_emplace(steps[i].row->variant, i).first->second;
    if (steps[i].time->median < steps[fastest].time->median) fastest = i;
  }
  return places;
}

std::optional<Step> choose_baseline(const std::vector<Step>& steps, const Places& places,
                                    const std::string& wanted) {
  for (const std::string& name : {wanted, std::string(kNaive)}) {
    if (places.contains(name)) return steps[places.at(name)];
  }
  for (const bool any_role : {false, true}) {
    for (const Step& step : steps) {
      if (step.enters_ratios() && (any_role || step.row->role == "gpu"))
        return steps[places.at(step.row->variant)];
    }
  }
  return {};
}

Speedup speedup(const Step& baseline, const Step& step) {
  return baseline.source == step.source ? paired_speedup(*baseline.time, *step.time)
                                        : unpaired_speedup(*baseline.time, *step.time);
}

void add_ratios(Ladder& ladder, const std::string& wanted_baseline) {
  const Places by_name = places_of(ladder.steps);
  ladder.baseline = choose_baseline(ladder.steps, by_name, wanted_baseline);
  if (!ladder.baseline) return;
  const std::string& named = wanted_baseline.empty() ? kNaive : wanted_baseline;
  const auto is_named = [&](const Step& step) {
    return step.row->variant == named || step.label == named;
  };
  const bool is_expected = !wanted_baseline.empty() || std::ranges::any_of(ladder.steps, is_named);
  if (is_expected && !is_named(*ladder.baseline)) ladder.missing_baseline = named;
  for (Step& step : ladder.steps) {
    if (!step.enters_ratios()) continue;
    if (step.row != ladder.baseline->row) step.over_baseline = speedup(*ladder.baseline, step);
    // The parent with the same knobs, if it has them.
    auto parent = by_name.find(step.row->parent + step.label.substr(step.row->variant.size()));
    if (parent == by_name.end()) parent = by_name.find(step.row->parent);
    if (parent == by_name.end()) continue;
    step.parent_label = ladder.steps[parent->second].label;
    step.parent_time = ladder.steps[parent->second].time;
    step.over_parent = speedup(ladder.steps[parent->second], step);
  }
}

std::string describe_inputs(const Row& row, const Source& source) {
  std::string text = fmt::format("digest {} (seed {}", row.digest, source.results.context.seed);
  for (const auto& [name, value] : row.parameters)
    text += fmt::format(", {}={}", name, to_string(value));
  return text + ")";
}

void require_known_baseline(const std::vector<Ladder>& ladders, const std::string& wanted) {
  std::set<std::string> choices;
  for (const Ladder& ladder : ladders) {
    for (const Step& step : ladder.steps) {
      if (step.row->role == "demonstration") continue;
      if (step.row->variant == wanted || step.label == wanted) return;
      choices.insert(step.row->variant);
    }
  }
  throw unknown_name("baseline", wanted, {choices.begin(), choices.end()});
}

}  // namespace

const Step* Ladder::find(const std::string& label) const {
  const auto found = std::ranges::find(steps, label, &Step::label);
  return found == steps.end() ? nullptr : &*found;
}

std::string machine_of(const Context& context) { return context.gpu.value_or(context.cpu); }

std::vector<std::string> different_conditions(const Source& a, const Source& b, Conditions which) {
  std::vector<std::string> differences;
  const auto compare = [&](const char* what, const auto& of_a, const auto& of_b) {
    if (of_a == of_b) return;
    differences.push_back(
        fmt::format("{}: {} has {}, and {} has {}", what, a.file, of_a, b.file, of_b));
  };
  const Context &first = a.results.context, &second = b.results.context;
  // A GPU that is lost shows in its rows.
  if (first.gpu && second.gpu) compare("GPUs", *first.gpu, *second.gpu);
  if (which.host) compare("CPUs", first.cpu, second.cpu);
  if (which.host) compare("thread counts", first.threads, second.threads);
  if (which.flags) compare("flags", first.flags, second.flags);
  return differences;
}

void require_comparable(const Row& a, const Source& a_source, const Row& b,
                        const Source& b_source) {
  const auto require_same = [&](const char* what, const std::string& of_a,
                                const std::string& of_b) {
    if (of_a == of_b) return;
    throw InputError(
        fmt::format("no ratio is made across different {}: {} in {} has {}, and {} in {} has {}",
                    what, a.name, a_source.file, of_a, b.name, b_source.file, of_b));
  };
  require_same("cache modes", a_source.results.context.cache, b_source.results.context.cache);
  require_same("clocks", a.clock, b.clock);
  if (a.digest == b.digest) return;
  require_same("inputs", describe_inputs(a, a_source), describe_inputs(b, b_source));
}

std::vector<Ladder> make_ladders(const std::vector<Source>& sources, const LadderOptions& options) {
  std::vector<Ladder> ladders = merge(sources);
  attach_counters(sources, ladders);
  if (!options.baseline.empty()) require_known_baseline(ladders, options.baseline);
  for (Ladder& ladder : ladders) {
    if (!options.clock.empty()) ladder.clock = options.clock;
    const auto is_on_clock = [&](const Step& step) {
      return step.row->timing(ladder.clock) != nullptr;
    };
    // Without CUPTI or without a GPU, a case on the device clock still has its wall times.
    if (options.clock.empty() && std::ranges::none_of(ladder.steps, is_on_clock))
      ladder.clock = "wall";
    for (Step& step : ladder.steps) {
      step.time = step.row->timing(ladder.clock);
      step.share = share_of_ceiling(*step.row, step.source->results.context);
    }
    if (options.clock == "device") {
      std::erase_if(ladder.steps, [](const Step& step) { return step.row->role == "cpu"; });
    }
    add_ratios(ladder, options.baseline);
    if (!options.shows) continue;
    std::erase_if(ladder.steps,
                  [&](const Step& step) { return !options.shows(step.row->variant); });
  }
  std::erase_if(ladders, [](const Ladder& ladder) { return ladder.steps.empty(); });
  if (options.clock == "device" && std::ranges::none_of(ladders, [](const Ladder& ladder) {
        return ladder.baseline.has_value();
      })) {
    throw InputError("no row has a device time: --clock device compares GPU rows only");
  }
  return ladders;
}

}  // namespace ladder
