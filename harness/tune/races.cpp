#include "tune/races.hpp"

#include <deque>

#include "core/registry.hpp"
#include "core/text.hpp"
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

}  // namespace

Card card_of(const Context& context) {
  return {.name = context.gpu.value_or(""),
          .capability = context.capability,
          .multiprocessors = context.multiprocessors,
          .l2_bytes = static_cast<std::size_t>(context.l2_bytes),
          .shared_bytes_per_block = static_cast<std::size_t>(context.shared_bytes_per_block)};
}

std::vector<SearchRecord> time_methods(const Job& job, const Card& card,
                                       const std::function<void(std::size_t request)>& show) {
  const Problem& problem = problem_of(job.requests.front());
  const Variant& chooser = find_variant(problem, job.entries.front().variant);
  std::vector<SearchRecord> searches;
  std::optional<std::size_t> current;
  std::deque<std::string> names;
  const auto propose = [&](std::size_t request, const Row& row) -> std::optional<Proposal> {
    if (std::exchange(current, request) != request) {
      show(request);
      searches.push_back({row.problem, row.case_name, row.variant, row.parameters});
      names = worth_timing(chooser.estimates(shapes_call(problem, row.parameters), card), card,
                           job.budget_seconds);
    }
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

std::vector<Race> races_of(const Problem& problem, const Variant& chooser,
                           const std::vector<SearchRecord>& searches, const Card& card) {
  std::vector<Race> races;
  for (const SearchRecord& search : searches) {
    if (search.problem != problem.name || search.variant != chooser.info.name) continue;
    const auto methods = chooser.estimates(shapes_call(problem, search.parameters), card);
    Race race;
    for (const Attempt& attempt : search.attempts) {
      const MethodEstimate* const method = find_named(methods, attempt.knobs.text(kChoiceKnob));
      if (method != nullptr && attempt.ending == Ending::timed)
        race.runners.push_back({method->microseconds, attempt.us});
    }
    if (!race.runners.empty()) races.push_back(std::move(race));
  }
  return races;
}

}  // namespace ladder
