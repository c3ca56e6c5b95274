#include "report/shards.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "core/text.hpp"

namespace ladder {
namespace {

/// The shards of one run, or a single file that is no shard.
using Run = std::vector<Source>;

const Context& context_of(const Source& source) { return source.results.context; }
const Shard& shard_of(const Source& source) { return context_of(source).shard.value(); }
int index_of(const Source& source) { return shard_of(source).index; }
bool is_sharded(const Run& run) { return context_of(run.front()).shard.has_value(); }

/// Why two shards are not of one run; empty if they are.
std::string difference(const Context& a, const Context& b) {
  const Shard &first = a.shard.value(), &second = b.shard.value();
  if (first.count != second.count)
    return fmt::format("one is split in {} and the other in {}", first.count, second.count);
  if (a.seed != b.seed) return fmt::format("their seeds are {} and {}", a.seed, b.seed);
  if (a.cache != b.cache) return "their cache modes differ";
  if (a.commit != b.commit) return "their programs were built from different commits";
  if (first.selection == second.selection) return "";
  if (a.gpu.has_value() != b.gpu.has_value()) return "only one had a GPU";
  return "their selectors or budgets differ";
}

/// In the order in which they first come.
template <class Alike>
std::vector<Run> grouped(std::vector<Source> sources, Alike alike) {
  std::vector<Run> runs;
  for (Source& source : sources) {
    const auto run = std::ranges::find_if(runs, [&](const Run& earlier) {
      return alike(context_of(earlier.front()), context_of(source));
    });
    (run == runs.end() ? runs.emplace_back() : *run).push_back(std::move(source));
  }
  return runs;
}

bool on_one_machine(const Context& a, const Context& b) { return machine_of(a) == machine_of(b); }

/// One command can be spread over several kinds of card, or be repeated on each. In the second case
/// its shards come more than once.
std::vector<Run> runs_in(std::vector<Source> sources) {
  std::vector<Run> runs;
  for (Run& run : grouped(std::move(sources), of_one_run)) {
    if (is_sharded(run)) std::ranges::stable_sort(run, {}, index_of);
    if (run.size() == 1 || std::ranges::adjacent_find(run, {}, index_of) == run.end()) {
      runs.push_back(std::move(run));
      continue;
    }
    for (Run& part : grouped(std::move(run), on_one_machine)) {
      if (const auto twice = std::ranges::adjacent_find(part, {}, index_of); twice != part.end()) {
        throw InputError(fmt::format("shard {} of {} is given twice: {} and {}", index_of(*twice),
                                     shard_of(*twice).count, twice[0].file, twice[1].file));
      }
      runs.push_back(std::move(part));
    }
  }
  return runs;
}

/// Together they could make a table, and a ratio, out of two cards' rows.
bool collide(const Run& a, const Run& b) {
  std::set<std::string> machines, cases;
  for (const Source& source : a) machines.insert(machine_of(context_of(source)));
  for (const auto& part : shard_of(a.front()).split) cases.insert(part.begin(), part.end());
  const auto shares_machine = [&](const Source& source) {
    return machines.contains(machine_of(context_of(source)));
  };
  const auto shares_case = [&](const std::vector<std::string>& part) {
    return std::ranges::any_of(part, [&](const std::string& name) { return cases.contains(name); });
  };
  return std::ranges::any_of(b, shares_machine) &&
         std::ranges::any_of(shard_of(b.front()).split, shares_case);
}

std::string describe_difference(const Run& a, const Run& b) {
  const std::string why = difference(context_of(a.front()), context_of(b.front()));
  return fmt::format("{} and {} are shards of different runs: {}", a.front().file, b.front().file,
                     why.empty() ? "their machines differ" : why);
}

/// "2, 3 and 5 to 9".
std::string listed(const std::vector<int>& ascending) {
  std::vector<std::string> parts;
  for (std::size_t first = 0, last = 0; first < ascending.size(); first = ++last) {
    while (last + 1 < ascending.size() && ascending[last + 1] == ascending[last] + 1) ++last;
    if (last - first < 2) last = first;
    parts.push_back(last == first ? std::to_string(ascending[first])
                                  : fmt::format("{} to {}", ascending[first], ascending[last]));
  }
  std::string final_part = std::move(parts.back());
  parts.pop_back();
  return parts.empty() ? final_part : join(parts) + " and " + final_part;
}

void describe_missing(const Run& run, bool name_the_run, std::vector<std::string>& sentences) {
  const Shard& any = shard_of(run.front());
  std::vector<int> missing;
  std::vector<std::string> cases;
  for (int index = 1; index <= any.count; ++index) {
    if (std::ranges::binary_search(run, index, {}, index_of)) continue;
    missing.push_back(index);
    for (const std::string& name : any.cases_of(index)) cases.push_back(name);
  }
  if (missing.empty()) return;
  const bool one = missing.size() == 1;
  sentences.push_back(fmt::format("{} {} of {} {} missing{}, with {}.", one ? "Shard" : "Shards",
                                  listed(missing), any.count, one ? "is" : "are",
                                  name_the_run ? " from the run of " + run.front().file : "",
                                  cases.empty() ? "no cases" : join(cases)));
}

void describe_unfinished(const Source& source, std::vector<std::string>& sentences) {
  const Context& context = context_of(source);
  if (!context.shard || context.shard->unfinished.empty()) {
    if (!context.unfinished) return;
    return sentences.push_back(source.file +
                               " is unfinished: its run was stopped, or is still going.");
  }
  const Shard& shard = *context.shard;
  sentences.push_back(fmt::format("Shard {} of {} ({}) is unfinished: rows of {} are missing.",
                                  shard.index, shard.count, source.file, join(shard.unfinished)));
}

}  // namespace

bool of_one_run(const Context& a, const Context& b) {
  return a.shard && b.shard && difference(a, b).empty();
}

std::vector<std::string> gather_shards(std::vector<Source>& sources) {
  std::vector<Run> runs = runs_in(std::exchange(sources, {}));
  std::vector<const Run*> sharded;
  for (const Run& run : runs) {
    if (!is_sharded(run)) continue;
    for (const Run* earlier : sharded) {
      if (collide(*earlier, run)) throw InputError(describe_difference(*earlier, run));
    }
    sharded.push_back(&run);
  }

  std::vector<std::string> sentences;
  for (const Run* run : sharded) describe_missing(*run, sharded.size() > 1, sentences);
  // The likely reason that they are missing.
  if (!sentences.empty() && sharded.size() > 1)
    sentences.push_back(describe_difference(*sharded[0], *sharded[1]) + ".");
  for (const Run& run : runs) {
    for (const Source& source : run) describe_unfinished(source, sentences);
  }
  for (Run& run : runs) std::ranges::move(run, std::back_inserter(sources));
  return sentences;
}

}  // namespace ladder
