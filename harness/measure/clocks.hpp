// The three clocks. Each function times `count` launches and returns their microseconds.
#pragma once

#include <vector>

#include "check/stage.hpp"

namespace ladder {

enum class Cache { cold, warm };

/// What comes before every timed launch: fresh outputs and, on a GPU, the chosen cache state.
void reset_for_launch(const Runner& runner, Cache cache);

/// From the call until the outputs are complete, with the inputs resident.
std::vector<double> time_wall(const Runner& runner, Cache cache, int count);

/// From pageable host memory to pageable host memory, for a runner whose arrays are on the device.
std::vector<double> time_total(const Runner& runner, Cache cache, int count, const Problem& problem,
                               const Stage& stage);

/// The same without the launch. It leaves the outputs poisoned.
std::vector<double> time_copies(const Runner& runner, Cache cache, int count,
                                const Problem& problem, const Stage& stage);

/// The time that the device was busy. `split` gets the activities of the median launch.
std::vector<double> time_device(const Runner& runner, Cache cache, int count, DeviceTimer& timer,
                                std::vector<Activity>& split);

}  // namespace ladder
