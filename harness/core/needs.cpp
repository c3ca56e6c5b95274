#include "core/needs.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace ladder {
namespace {

std::int64_t fitted(std::int64_t value, const Need& need) {
  const std::int64_t step = need.multiple_of;
  return step * std::min(ceil_div(std::max(value, need.minimum), step), need.maximum / step);
}

Value fitted(Value value, const Need& need) {
  auto* const triple = std::get_if<Integers>(&value);
  if (triple == nullptr) return fitted(std::get<std::int64_t>(value), need);
  for (std::int64_t& part : *triple) part = fitted(part, need);
  return value;
}

}  // namespace

void validate_need(const Problem& problem, const Need& need) {
  const Value& value = named(problem.parameters, need.parameter, "parameter to need named").value;
  if (!std::holds_alternative<std::int64_t>(value) && !std::holds_alternative<Integers>(value)) {
    throw InputError("a variant's needs are of whole numbers, and '" + need.parameter +
                     "' is none");
  }
  if (need.multiple_of < 1 || need.minimum < 0 || fitted(need.minimum, need) < need.minimum) {
    throw InputError("no value of '" + need.parameter + "' meets a variant's needs");
  }
}

Parameters changes_to_meet(const std::vector<Need>& needs, const Parameters& parameters) {
  Parameters changes;
  for (const Need& need : needs) {
    const Value value = parameters.with(changes).at(need.parameter);
    if (fitted(value, need) != value) changes.set(need.parameter, fitted(value, need));
  }
  return changes;
}

std::optional<std::string> unmet(const std::vector<Need>& needs, const Parameters& parameters) {
  for (const Need& need : needs) {
    const Value& value = parameters.at(need.parameter);
    if (fitted(value, need) == value) continue;
    std::vector<std::string> terms;
    if (need.multiple_of > 1) terms.push_back(fmt::format("a multiple of {}", need.multiple_of));
    if (need.minimum > 0) terms.push_back(fmt::format("at least {}", need.minimum));
    if (need.maximum < INT64_MAX) terms.push_back(fmt::format("at most {}", need.maximum));
    return fmt::format("it needs {} to be {}", need.parameter, join(terms, " and "));
  }
  return {};
}

}  // namespace ladder
