// Time and energy under a load that lasts, at which a card may lower its clock.
#pragma once

#include <string>

#include "check/runner.hpp"
#include "ladder/function_ref.hpp"

namespace ladder {

struct Sustained {
  /// "sustained_us" and "sustained_mhz", and with a sensor "energy_j" and "power_w".
  Measurements measurements;
  /// Why some or all of them are missing.
  std::string remark;
};

/// Launches back to back until the pace has settled, and then for `seconds` more. `alive` is called
/// every few milliseconds, or after each launch if that takes longer. It launches once at least.
Sustained sustain(const Runner& runner, double launch_us, double seconds,
                  FunctionRef<void()> alive);

}  // namespace ladder
