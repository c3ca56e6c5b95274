#pragma once

#include <memory>
#include <string>

#include "gpu/gpu.hpp"

namespace ladder {

/// The card's clock, throttling and energy, from the driver's NVML. Without NVML, readings are
/// empty.
class Sensors {
 public:
  explicit Sensors(const std::string& pci_bus_id);
  ~Sensors();
  Sensors(const Sensors&) = delete;
  Sensors& operator=(const Sensors&) = delete;

  std::string driver_version() const;
  SensorReading read() const;
  std::optional<double> joules() const;
  bool is_shared() const;

 private:
  template <class... Arguments>
  bool call(const char* function, Arguments... arguments) const;

  std::unique_ptr<void, int (*)(void*)> library_;
  bool initialised_ = false;
  void* device_ = nullptr;
};

}  // namespace ladder
