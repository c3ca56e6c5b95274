#include "tune/races.hpp"

#include <deque>

#include "core/registry.hpp"
#include "core/text.hpp"
#include "results/statistics.hpp"
#include "worker/supervisor.hpp"

namespace ladder {
namespace {

/// The names of the few with the least estimates, and of each variant's first, unless they are out
/// of reach. The built-in costs may be of quite another card, so the reach is long.
std::deque<std::string> worth_timing(const std::vector<MethodEstimate>& methods, const Card& card,
                                     double budget_seconds) {
  constexpr std::size_t kFew = 16;
  constexpr double kReach = 3;
  std::multimap<double, std::string> ranked;
  for (const MethodEstimate& method : methods)
    ranked.emplace(method.microseconds(card), method.name);
  std::deque<std::string> names;
  std::set<std::string> variants;
  for (const auto& [microseconds, name] : ranked) {
    if (microseconds > std::min(kReach * ranked.begin()->first, 1e6 * budget_seconds)) break;
    if (variants.insert(name.substr(0, name.find('/'))).second || names.size() < kFew)
      names.push_back(name);
  }
  return names;
}

/// Each method's median over its attempts.
std::map<std::string, double> times_of(const SearchRecord& search) {
  std::map<std::string, std::vector<double>> attempts;
  for (const Attempt& attempt : search.attempts) {
    if (attempt.ending == Ending::timed)
      attempts[attempt.knobs.text(kChoiceKnob)].push_back(attempt.us);
  }
  std::map<std::string, double> times;
  for (const auto& [name, microseconds] : attempts) times[name] = median(microseconds);
  return times;
}

/// Those that are near the fastest, there and back again: the clock drifts by more than their gaps.
std::deque<std::string> worth_timing_again(const SearchRecord& search) {
  constexpr double kReach = 1.15;
  const std::map<std::string, double> times = times_of(search);
  double fastest = INFINITY;
  for (const auto& [name, microseconds] : times) fastest = std::min(fastest, microseconds);
  std::deque<std::string> names;
  for (const auto& [name, microseconds] : times) {
    if (microseconds > kReach * fastest) continue;
    names.push_front(name);
    names.push_back(name);
  }
  if (names.size() == 2) names.clear();
  return names;
}

/// A run or a survey is a race too, among the variants that are methods just as they are.
std::vector<SearchRecord> searches_in(const Results& results) {
  std::map<std::string, SearchRecord> by_inputs;
  for (const Row& row : results.rows) {
    const Timing* const wall = row.timing("wall");
    if (wall == nullptr || row.role != "gpu" || !row.note.empty()) continue;
    SearchRecord& search =
        by_inputs
            .try_emplace(row.problem + row.digest,
                         SearchRecord{row.problem, row.case_name, "", row.parameters})
            .first->second;
    for (const double round : wall->rounds)
      search.attempts.push_back({.knobs = {{kChoiceKnob, row.variant}}, .us = round});
  }
  std::vector<SearchRecord> searches = results.searches;
  for (const auto& [inputs, search] : by_inputs) searches.push_back(search);
  return searches;
}

/// Listing the methods may read the fixed inputs, so those are made again.
std::vector<MethodEstimate> methods_on(const SearchRecord& search, const Problem& problem,
                                       const Variant& chooser, std::uint64_t seed,
                                       const Card& card) {
  if (std::ranges::none_of(problem.inputs, &Input::fixed))
    return chooser.estimates(shapes_call(problem, search.parameters), card);
  Settings settings = to_settings(search.parameters);
  // The others are derived.
  std::erase_if(settings, [&](const auto& setting) {
    return find_named(problem.parameters, setting.first) == nullptr;
  });
  const Instance instance = make_instance(
      {.problem = problem.name, .case_name = search.case_name, .settings = settings, .seed = seed});
  return chooser.estimates(shapes_call(problem, instance), card);
}

}  // namespace

Card card_of(const Context& context) {
  return {.name = context.gpu.value_or(""),
          .capability = context.capability,
          .multiprocessors = context.multiprocessors,
          .l2_bytes = static_cast<std::size_t>(context.l2_bytes),
          .shared_bytes_per_block = static_cast<std::size_t>(context.shared_bytes_per_block)};
}

void require_right_methods(Job job, const Card& card) {
  job.task = Task::screen;
  job.requests.resize(1);
  const Problem& problem = problem_of(job.requests.front());
  const Variant& chooser = find_variant(problem, job.entries.front().variant);
  std::optional<std::vector<MethodEstimate>> left;
  const auto propose = [&](std::size_t, const Row& row) -> std::optional<Proposal> {
    if (!left) left = chooser.estimates(shapes_call(problem, row.parameters), card);
    if (left->empty()) return {};
    return Proposal{{row.variant, {{kChoiceKnob, left->back().name}}}};
  };
  const auto judge = [&](const Attempt& attempt) {
    if (attempt.ending == Ending::wrong)
      throw std::runtime_error("the method '" + left->back().name + "' of " + problem.name +
                               " is wrong: " + attempt.reason);
    left->pop_back();
  };
  supervise(job, {.propose = propose, .on_attempt = judge});
}

std::vector<SearchRecord> time_methods(const Job& job, const Card& card,
                                       const std::function<void(std::size_t request)>& show) {
  const Problem& problem = problem_of(job.requests.front());
  const Variant& chooser = find_variant(problem, job.entries.front().variant);
  std::vector<SearchRecord> searches;
  std::optional<std::size_t> current;
  std::deque<std::string> names;
  bool is_first_pass = false;
  const auto propose = [&](std::size_t request, const Row& row) -> std::optional<Proposal> {
    if (std::exchange(current, request) != request) {
      show(request);
      searches.push_back({row.problem, row.case_name, row.variant, row.parameters});
      names = worth_timing(chooser.estimates(shapes_call(problem, row.parameters), card), card,
                           job.budget_seconds);
      is_first_pass = true;
    }
    if (names.empty() && std::exchange(is_first_pass, false))
      names = worth_timing_again(searches.back());
    if (names.empty()) return {};
    return Proposal{{row.variant, {{kChoiceKnob, names.front()}}}};
  };
  const auto record = [&](Attempt attempt) {
    attempt.knobs.set(kChoiceKnob, names.front());
    names.pop_front();
    searches.back().attempts.push_back(std::move(attempt));
  };
  supervise(job, {.propose = propose, .on_attempt = record});
  return searches;
}

std::vector<Race> races_of(const Problem& problem, const Variant& chooser, const Results& results,
                           const Card& card) {
  std::vector<Race> races;
  for (const SearchRecord& search : searches_in(results)) {
    if (search.problem != problem.name) continue;
    const auto methods = methods_on(search, problem, chooser, results.context.seed, card);
    const std::map<std::string, double> times = times_of(search);
    Race race;
    for (const auto& [name, microseconds] : times) {
      if (const MethodEstimate* const method = find_named(methods, name))
        race.runners.push_back({method->microseconds, microseconds});
    }
    if (race.runners.empty()) continue;
    race.repeats = static_cast<double>(search.attempts.size()) / static_cast<double>(times.size());
    races.push_back(std::move(race));
  }
  return races;
}

}  // namespace ladder
