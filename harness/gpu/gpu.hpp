// What the harness needs of a GPU, so that the rest of it builds without CUDA.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/deviation.hpp"
#include "core/memory.hpp"
#include "ladder/variant.hpp"
#include "results/results.hpp"

namespace ladder {

/// One kernel, copy or memset on the device's timeline.
struct Interval {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  /// Its name and resources.
  Activity activity = {};
  std::int64_t blocks = 0;
  int threads = 0;
  /// A kernel's mangled name.
  std::string_view symbol = {};
};

/// What the device did in one launch of a variant.
using Timeline = std::vector<Interval>;

/// Each makes kernels read a little long, in its own way.
enum class Tracing {
  /// Kernels overlap as they would untraced, and each block pays a little.
  concurrent,
  /// Kernels run one at a time, and each pays about 2 µs.
  serial,
};

/// Records what the device does between each begin() and end().
class Tracer {
 public:
  virtual ~Tracer() = default;

  virtual void begin(Tracing tracing) = 0;
  /// Waits for the device.
  virtual void end() = 0;
  /// A timeline for each begin() and end() since the last call, or none if records were lost.
  virtual std::vector<Timeline> collect() = 0;
};

/// A stall of a fraction of a millisecond that reorders a launch's work as far as CUDA allows.
enum class Stall {
  /// Other streams run ahead of the variant's.
  own_stream,
  /// No kernel can start, and then those in the variant's stream go first. Shared memory is
  /// poisoned.
  whole_card,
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
  /// The joules that it has counted so far, if it does. Another thread may ask for them.
  virtual std::optional<double> read_energy() = 0;
  /// Whether another process computes on it, or it is a part of a card.
  virtual bool is_shared() = 0;
  /// All but the tensor cores'.
  virtual Ceilings measure_ceilings() = 0;
  /// 0 where it cannot be measured.
  virtual double measure_tensor_ceiling(FlopsField unit) = 0;

  /// The stream that variants get.
  virtual Stream stream() const = 0;
  /// Waits for every stream. Throws for a failed launch or kernel.
  virtual void synchronize() = 0;
  /// A copy in that stream, as a program would make around a launch.
  virtual void enqueue_copy(void* to, const void* from, std::size_t bytes) = 0;
  /// Returns at once. The stall's effects end with the next synchronize().
  virtual void stall(Stall kind) = 0;
  /// Makes the lines that a kernel has asked L2 to keep ordinary ones.
  virtual void release_cache_lines() = 0;
  /// Evicts L2 by reading, which leaves no dirty lines for the timed kernel to write back.
  virtual void flush_cache() = 0;
  /// Both arrays are in this memory.
  virtual Deviation deviation(const ArrayPair& arrays) = 0;

  /// Returns a function that puts the device's limits and preferences, and the stream's attributes,
  /// back as they are now.
  virtual std::function<void()> save_settings() = 0;

  /// Null where CUPTI will not trace. Launches stay slower in this process once it has been called.
  virtual std::unique_ptr<Tracer> start_tracer() = 0;
};

/// Throws Unsupported, with the reason, where there is no GPU to use.
std::unique_ptr<Gpu> open_gpu();

}  // namespace ladder
