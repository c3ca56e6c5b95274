// Small helpers for names and messages.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/errors.hpp"

namespace ladder {

std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");
std::string lower_case(std::string text);

using std::ranges::contains;

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

template <class Named>
const Named* find_named(const std::vector<Named>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Named::name);
  return found == items.end() ? nullptr : &*found;
}

/// "there is no case 'x'; the choices are a, b".
InputError unknown_name(const std::string& kind, const std::string& name,
                        const std::vector<std::string>& choices);

template <class Named>
const Named& named(const std::vector<Named>& items, std::string_view name, std::string_view kind) {
  if (const Named* found = find_named(items, name)) return *found;
  throw unknown_name(std::string(kind), std::string(name), names_of(items));
}

}  // namespace ladder
