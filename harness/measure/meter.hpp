// A meter measures launches. It does not reset, check, repeat or summarise them, so a new one is a
// file that implements this interface, and a line in the tasks that want it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "check/fixture.hpp"

namespace ladder {

/// A value for each launch, by the name that a row holds the measurement under, such as "wall_us".
using Samples = std::map<std::string, std::vector<double>>;

class Meter {
 public:
  virtual ~Meter() = default;

  /// Whether it has anything to say of this runner.
  virtual bool applies(const Runner&) { return true; }
  /// Makes one launch. The outputs have been reset, and are checked next.
  virtual void measure(const Runner& runner) = 0;
  /// The samples since the last call, which are all of one runner. It may add details to the row.
  virtual Samples collect(const Runner& runner, Row& row) = 0;
};

using MakeMeter = std::unique_ptr<Meter> (*)(const Fixture&);

/// From the call until the outputs are complete, with the inputs resident.
std::unique_ptr<Meter> wall_meter(const Fixture& fixture);

/// From pageable host memory to pageable host memory.
std::unique_ptr<Meter> total_meter(const Fixture& fixture);

/// The time that the device was busy. Launches stay slower in this process once it has measured.
std::unique_ptr<Meter> device_meter(const Fixture& fixture);

}  // namespace ladder
