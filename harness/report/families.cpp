#include "report/families.hpp"

#include <map>
#include <set>

#include "core/registry.hpp"
#include "core/text.hpp"

namespace ladder {
namespace {

/// Empty unless the problem has several types.
std::string type_suffix(const Ladder& ladder) {
  const Parameters& sweep = ladder.facts().sweep;
  return sweep.contains(kTypeParameter) ? sweep_suffix({{kTypeParameter, sweep.at(kTypeParameter)}})
                                        : "";
}

}  // namespace

std::string Family::heading_of(const Ladder& ladder) const {
  std::string point = ladder.point;
  if (const std::string type = type_suffix(ladder); point.contains(type))
    point.erase(point.find(type), type.size());
  const std::string& own = ladder.facts().case_name;
  const bool one_case = std::ranges::all_of(
      ladders, [&](const Ladder* other) { return other->facts().case_name == own; });
  return one_case && !point.empty() ? point.substr(1) : own + point;
}

std::vector<const Step*> Family::steps() const {
  std::vector<const Step*> all;
  std::set<std::string_view> labels;
  for (const Ladder* ladder : ladders) {
    for (const Step& step : ladder->steps) {
      if (labels.insert(step.label).second) all.push_back(&step);
    }
  }
  return all;
}

std::string Family::clocks() const {
  std::set<std::string> all;
  for (const Ladder* ladder : ladders) all.insert(ladder->clock);
  return join({all.begin(), all.end()}, " or ");
}

std::vector<Family> families_of(const std::vector<Ladder>& ladders) {
  std::vector<Family> families;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Ladder& ladder : ladders) {
    const std::string name = ladder.facts().problem + type_suffix(ladder);
    const auto [place, added] = places.try_emplace({ladder.machine, name}, families.size());
    if (added) families.push_back({name});
    families[place->second].ladders.push_back(&ladder);
  }
  return families;
}

}  // namespace ladder
