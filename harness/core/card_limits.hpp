// Lets a large card stand in for a smaller one, so that what variants do there can be tested.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace ladder {

/// Workers and the library take the limits from this, as `--limit-to` sets it.
inline constexpr const char* kLimitVariable = "LADDER_LIMIT_TO";

struct CardLimits {
  int capability;
  std::size_t shared_bytes_per_block;
};

/// Of an architecture such as "sm_89". Throws InputError for any other name.
CardLimits limits_of(const std::string& architecture);

const std::optional<CardLimits>& imposed_limits();

}  // namespace ladder
