#include "gpu/sensors.hpp"

#include <dlfcn.h>

#include <array>

namespace ladder {
namespace {

// From nvml.h, which not every toolkit installs.
constexpr unsigned kSmClock = 1;
constexpr std::pair<unsigned long long, const char*> kThrottleReasons[] = {
    {0x04, "power cap"}, {0x08, "hardware slowdown"}, {0x60, "heat"}, {0x80, "power brake"}};

}  // namespace

template <class... Arguments>
bool Sensors::call(const char* function, Arguments... arguments) const {
  void* const address = library_ ? dlsym(library_.get(), function) : nullptr;
  return address != nullptr && reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) == 0;
}

// Loaded at run time, because it comes with the driver and the program must start without one.
Sensors::Sensors(const std::string& pci_bus_id)
    : library_(dlopen("libnvidia-ml.so.1", RTLD_LAZY), dlclose), initialised_(call("nvmlInit_v2")) {
  if (!call("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id.c_str(), &device_)) device_ = nullptr;
}

Sensors::~Sensors() {
  if (initialised_) call("nvmlShutdown");
}

std::string Sensors::driver_version() const {
  std::array<char, 96> text{};
  return call("nvmlSystemGetDriverVersion", text.data(), unsigned{text.size()}) ? text.data() : "";
}

std::optional<double> Sensors::joules() const {
  unsigned long long millijoules = 0;
  if (device_ == nullptr || !call("nvmlDeviceGetTotalEnergyConsumption", device_, &millijoules))
    return {};
  return static_cast<double>(millijoules) / 1e3;
}

bool Sensors::is_shared() const {
  if (device_ == nullptr) return false;
  // With no room for their list, it fails but still counts them.
  unsigned processes = 0, partitioned = 0, pending = 0;
  call("nvmlDeviceGetComputeRunningProcesses_v3", device_, &processes, static_cast<void*>(nullptr));
  call("nvmlDeviceGetMigMode", device_, &partitioned, &pending);
  return processes > 1 || partitioned != 0;
}

SensorReading Sensors::read() const {
  SensorReading reading;
  unsigned mhz = 0;
  unsigned long long reasons = 0;
  if (device_ == nullptr || !call("nvmlDeviceGetClockInfo", device_, kSmClock, &mhz) ||
      !call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons)) {
    return reading;
  }
  reading.sm_mhz = static_cast<int>(mhz);
  for (const auto& [bits, name] : kThrottleReasons) {
    if ((reasons & bits) != 0) reading.throttling.emplace_back(name);
  }
  return reading;
}

}  // namespace ladder
