#include "cli/sharding.hpp"

#include <fmt/format.h>

#include <regex>

#include "core/program_digest.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"

namespace ladder {
namespace {

/// A row of a large case takes about this many times as long as one of a quick case.
constexpr double kLargeCaseWeight = 4;

struct Load {
  std::string name;
  double weight = 0;
};

/// One for each case, in the order of the run.
std::vector<Load> loads_of(const std::vector<Selection>& selections) {
  std::vector<Load> loads;
  for (const Selection& selection : selections) {
    const std::vector<Case>& cases = selection.problem->cases;
    for (const Point& point : selection.points) {
      if (loads.empty() || loads.back().name != case_of(point)) loads.push_back({case_of(point)});
      const Case* const declared = find_named(cases, point.request.case_name);
      const bool quick = declared != nullptr && (declared->quick || declared == &cases.front());
      loads.back().weight +=
          static_cast<double>(selection.entries.size()) * (quick ? 1 : kLargeCaseWeight);
    }
  }
  return loads;
}

/// Neighbours stay together, so that a shard takes up at most one problem part of the way through.
std::vector<std::vector<std::string>> cut(const std::vector<Load>& loads, std::size_t count) {
  double weight_left = 0;
  for (const Load& load : loads) weight_left += load.weight;
  std::vector<std::vector<std::string>> split;
  double room = 0;
  for (std::size_t i = 0; i < loads.size(); ++i) {
    const std::size_t shards_left = count - split.size();
    const bool full = split.empty() || room < loads[i].weight / 2;
    if (shards_left > 0 && (full || loads.size() - i <= shards_left)) {
      split.emplace_back();
      room = weight_left / static_cast<double>(shards_left);
    }
    split.back().push_back(loads[i].name);
    room -= loads[i].weight;
    weight_left -= loads[i].weight;
  }
  return split;
}

std::string digest_of(const std::vector<Selection>& selections, double budget_seconds) {
  std::string text = fmt::format("{}\n", budget_seconds);
  const auto add = [&](const std::string& name, const Settings& settings) {
    text += name;
    for (const auto& [key, value] : settings) text += fmt::format(" {}={}", key, value);
    text += '\n';
  };
  for (const Selection& selection : selections) {
    for (const Point& point : selection.points) {
      add(case_of(point), point.request.settings);
      for (const std::string& label : point.left_out) add("without " + label, {});
    }
    for (const Entry& entry : selection.entries) add(entry.variant, entry.knobs);
    add("files", selection.points.front().request.files);
  }
  return fmt::format("{:016x}", text_digest(text));
}

}  // namespace

Shard parse_shard(const std::string& which) {
  Shard shard;
  if (std::smatch parts; std::regex_match(which, parts, std::regex(R"((\d{1,9})/(\d{1,9}))"))) {
    shard = {.index = std::stoi(parts.str(1)), .count = std::stoi(parts.str(2))};
  }
  if (!shard.in_range()) {
    throw InputError(fmt::format("--shard takes i/n, with i from 1 to n and n up to {}, not '{}'",
                                 kMostShards, which));
  }
  return shard;
}

Shard plan_shard(const std::string& which, const std::vector<Selection>& selections,
                 double budget_seconds) {
  Shard shard = parse_shard(which);
  shard.selection = digest_of(selections, budget_seconds);
  shard.split = cut(loads_of(selections), shard.count);
  shard.unfinished = shard.cases_of(shard.index);
  return shard;
}

std::string case_of(const Point& point) {
  const Problem& problem = problem_of(point.request);
  return problem.name + "/" + point.request.case_name +
         typed_name(problem).substr(problem.name.size());
}

bool belongs_to(const Shard& shard, const Point& point) {
  return contains(shard.cases_of(shard.index), case_of(point));
}

std::vector<Selection> needed_by(const Shard& shard, std::vector<Selection> selections) {
  for (Selection& selection : selections) {
    std::vector<Point>& points = selection.points;
    while (!points.empty() && !belongs_to(shard, points.back())) points.pop_back();
  }
  std::erase_if(selections, [](const Selection& selection) { return selection.points.empty(); });
  return selections;
}

}  // namespace ladder
