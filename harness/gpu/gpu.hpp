// What the harness needs of a GPU, so that the rest of it builds without CUDA.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/memory.hpp"
#include "ladder/variant.hpp"
#include "results/results.hpp"

namespace ladder {

/// One kernel, copy or memset on the device's timeline.
struct Interval {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  /// Its name and resources. The kind is empty when only events were to be had.
  Activity activity = {};
};

/// Records what the device does between each begin() and end().
class DeviceTimer {
 public:
  virtual ~DeviceTimer() = default;

  /// "cupti" or "events".
  virtual std::string name() const = 0;
  /// The device must be idle.
  virtual void begin() = 0;
  /// Waits for the device.
  virtual void end() = 0;
  /// The intervals of each begin() and end() since the last call.
  virtual std::vector<std::vector<Interval>> collect() = 0;
};

struct SensorReading {
  /// 0 where the driver does not tell.
  int sm_mhz = 0;
  std::vector<std::string> throttling;
};

class Gpu : public Memory {
 public:
  virtual const Card& card() const = 0;
  virtual std::string driver() = 0;
  virtual std::string toolkit() const = 0;
  virtual std::size_t free_bytes() = 0;
  virtual SensorReading read_sensors() = 0;
  virtual Ceilings measure_ceilings() = 0;

  /// The stream that variants get.
  virtual Stream stream() const = 0;
  /// Waits for every stream. Throws for a failed launch or kernel.
  virtual void synchronize() = 0;
  /// A copy in that stream, as a program would make around a launch.
  virtual void enqueue_copy(void* to, const void* from, std::size_t bytes) = 0;
  /// Holds that stream up for some milliseconds.
  virtual void enqueue_stall() = 0;
  /// Evicts L2 by reading, which leaves no dirty lines for the timed kernel to write back.
  virtual void flush_cache() = 0;

  /// Launches stay slower in this process once it has been called.
  virtual std::unique_ptr<DeviceTimer> start_device_timer() = 0;
};

/// Throws Unsupported, with the reason, where there is no GPU to use.
std::unique_ptr<Gpu> open_gpu();

}  // namespace ladder
