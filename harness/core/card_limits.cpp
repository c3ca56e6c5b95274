#include "core/card_limits.hpp"

#include <cstdlib>
#include <vector>

#include "core/text.hpp"
#include "ladder/errors.hpp"

namespace ladder {

CardLimits limits_of(const std::string& architecture) {
  constexpr CardLimits kKnown[] = {{75, 64 << 10}, {80, 163 << 10}, {86, 99 << 10},
                                   {89, 99 << 10}, {90, 227 << 10}, {120, 99 << 10}};
  std::vector<std::string> names;
  for (const CardLimits& limits : kKnown) {
    if (names.emplace_back("sm_" + std::to_string(limits.capability)) == architecture)
      return limits;
  }
  throw InputError("a card can be limited to " + join(names, ", ") + "; not to '" + architecture +
                   "'");
}

const std::optional<CardLimits>& imposed_limits() {
  static const char* const name = std::getenv(kLimitVariable);
  static const auto limits =
      name == nullptr || *name == '\0' ? std::nullopt : std::optional(limits_of(name));
  return limits;
}

}  // namespace ladder
