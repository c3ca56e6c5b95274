#pragma once

#include <optional>

#include "results/results.hpp"

namespace ladder {

struct Share {
  /// The least time that the card could take, over the row's device time.
  double fraction = 0;
  /// "read", "write", "copy" or the name of an arithmetic unit.
  const char* ceiling = "";
  /// Faster from a cold cache than the card can be: the declared work or the timing is off.
  bool implausible = false;
  /// Its flops are declared as FP32, but it ran at a rate that only FP16 reaches.
  bool past_fp32 = false;
};

/// A row's share of the ceiling that binds it. Demonstrations and CPU rows have none.
std::optional<Share> share_of_ceiling(const Row& row, const Context& context);

}  // namespace ladder
