// A GPU whose memory is the host's, and whose tracer tells what a test has it tell.
#pragma once

#include "gpu/gpu.hpp"

namespace ladder {

class FakeGpu : public Gpu {
 public:
  /// Returns nothing for a launch whose records are lost.
  using Script = std::function<std::optional<Timeline>(Tracing)>;

  explicit FakeGpu(Script script) : script_(std::move(script)) {}

  Bytes allocate(std::size_t bytes) override { return host_memory().allocate(bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    host_memory().copy(to, from, bytes);
  }
  void fill(void* to, std::byte value, std::size_t bytes) override {
    host_memory().fill(to, value, bytes);
  }
  std::uint64_t digest(const void* from, std::size_t bytes) override {
    return host_memory().digest(from, bytes);
  }
  void enqueue_copy(void* to, const void* from, std::size_t bytes) override {
    copy(to, from, bytes);
  }

  Deviation deviation(const ArrayPair& arrays) override {
    ++comparisons;
    Deviation all;
    for (std::int64_t i = 0; i < arrays.size; ++i) all.merge(arrays.deviation_at(i));
    return all;
  }

  std::unique_ptr<Tracer> start_tracer() override {
    return script_ ? std::make_unique<Scripted>(script_) : nullptr;
  }

  const Card& card() const override { return card_; }
  std::string driver() override { return ""; }
  std::string toolkit() const override { return ""; }
  std::size_t free_bytes() override { return 1 << 20; }
  SensorReading read_sensors() override { return {}; }
  std::optional<double> read_energy() override { return {}; }
  bool is_shared() override { return false; }
  Ceilings measure_ceilings() override { return {}; }
  double measure_tensor_ceiling(FlopsField) override { return 0; }
  Stream stream() const override { return nullptr; }
  void synchronize() override {}
  void stall(Stall) override {}
  void release_cache_lines() override {}
  void flush_cache() override {}
  std::function<void()> save_settings() override { return {}; }

  int comparisons = 0;

 private:
  struct Scripted : Tracer {
    explicit Scripted(Script script) : script(std::move(script)) {}
    void begin(Tracing tracing) override {
      if (auto timeline = script(tracing)) launches.push_back(*timeline);
    }
    void end() override {}
    std::vector<Timeline> collect() override { return std::exchange(launches, {}); }

    Script script;
    std::vector<Timeline> launches;
  };

  Script script_;
  Card card_;
};

}  // namespace ladder
