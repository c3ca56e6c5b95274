#include "tune/space.hpp"

#include <set>

#include "core/text.hpp"

namespace ladder {
namespace {

/// A whole number with limits so near each other takes every value between them.
constexpr double kShortRange = 32;

std::vector<std::string> texts_to_try(const Parameter& knob) {
  std::vector<std::string> texts;
  texts.reserve(knob.values.size());
  for (const Value& value : knob.values) texts.push_back(to_string(value));
  if (texts.empty()) texts = knob.choices;
  if (texts.empty() && std::holds_alternative<std::int64_t>(knob.value) &&
      knob.maximum - knob.minimum <= kShortRange) {
    for (auto value = std::llround(std::ceil(knob.minimum)); value <= knob.maximum; ++value)
      texts.push_back(std::to_string(value));
  }
  return texts;
}

}  // namespace

Space::Space(const VariantInfo& info, const Settings& held, const Settings& lists)
    : info_(&info), fixed_(with_settings(info.knobs, held)) {
  Axis tunings(info.tunings.size());
  for (const Parameter& knob : info.knobs) {
    if (held.contains(knob.name)) continue;
    const bool is_listed = lists.contains(knob.name);
    const auto sets_it = [&](const Parameters& tuning) { return tuning.contains(knob.name); };
    if (!is_listed && std::ranges::any_of(info.tunings, sets_it)) {
      for (std::size_t i = 0; i < tunings.size(); ++i) {
        tunings[i].set(knob.name,
                       knob.parse(to_string(fixed_.with(info.tunings[i]).at(knob.name))));
      }
      continue;
    }
    Axis values;
    for (const std::string& text :
         is_listed ? split(lists.at(knob.name), ':') : texts_to_try(knob)) {
      values.push_back({{knob.name, knob.parse(text)}});
    }
    add_axis(values);
  }
  add_axis(tunings);

  std::vector<int> lengths;
  double combinations = 1;
  for (const Axis& axis : axes_)
    combinations *= lengths.emplace_back(static_cast<int>(axis.size()));
  if (combinations > 1e18)
    throw InputError("the knobs of '" + info.name +
                     "' have over 1e18 combinations; hold some with --set");
  grid_ = ChoiceGrid(lengths);
}

void Space::add_axis(const Axis& choices) {
  if (choices.empty() || choices.front().begin() == choices.front().end()) return;
  for (const auto& [name, value] : choices.front()) defaults_.set(name, fixed_.at(name));
  Axis& axis = axes_.emplace_back();
  std::set<Settings> seen;
  for (const Parameters& choice : choices) {
    if (seen.insert(to_settings(choice)).second) axis.push_back(choice);
  }
}

Parameters Space::knobs_at(Index index) const {
  const ChoiceGrid::Choices choices = grid_.choices(index);
  Parameters knobs;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    for (const auto& [name, value] : axes_[axis][choices[axis]]) knobs.set(name, value);
  }
  return knobs;
}

std::optional<Space::Index> Space::index_of(const Parameters& knobs) const {
  if (std::ranges::distance(knobs) != std::ranges::distance(defaults_)) return {};
  const auto agrees = [&](const Parameters& choice) {
    return std::ranges::all_of(choice, [&](const auto& knob) {
      return knobs.contains(knob.first) && knobs.at(knob.first) == knob.second;
    });
  };
  ChoiceGrid::Choices choices;
  for (const Axis& axis : axes_) {
    const auto found = std::ranges::find_if(axis, agrees);
    if (found == axis.end()) return {};
    choices.push_back(static_cast<int>(found - axis.begin()));
  }
  return grid_.index(choices);
}

std::function<bool(Space::Index)> Space::constraint_on(const Parameters& parameters) const {
  if (!info_->constraint) return [](Index) { return true; };
  return [this, all = parameters.with(fixed_),
          last = ChoiceGrid::Choices(axes_.size(), -1)](Index index) mutable {
    const ChoiceGrid::Choices choices = grid_.choices(index);
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      if (std::exchange(last[axis], choices[axis]) == choices[axis]) continue;
      for (const auto& [name, value] : axes_[axis][choices[axis]]) all.set(name, value);
    }
    return info_->constraint(all);
  };
}

}  // namespace ladder
