#pragma once

#include <functional>
#include <string>

#include "check/arena.hpp"
#include "gpu/gpu.hpp"

namespace ladder {

/// A prepared variant, bound to the arrays that it is checked and timed on.
struct Runner {
  Prepared prepared;
  std::function<void(Stream)> launcher;
  Arena* arena = nullptr;
  /// Null for a launch on the CPU.
  Gpu* gpu = nullptr;
  /// "problem.variant.case", its NVTX range.
  std::string range;
  Precision precision = Precision::full;

  bool arrays_on_card() const { return prepared.traits.place == Place::gpu; }
  bool returns_when_done() const { return prepared.traits.returns_when_done; }

  /// Only enqueues the work, unless the variant itself waits.
  void launch() const { launcher(gpu != nullptr ? gpu->stream() : nullptr); }
  void wait() const {
    if (gpu != nullptr) gpu->synchronize();
  }
  /// Returns when the outputs should be complete.
  void complete() const {
    launch();
    if (!returns_when_done()) wait();
  }

  /// Each launch goes between these two, which are not timed.
  void before_launch() const {
    if (prepared.before_launch) prepared.before_launch();
  }
  void after_launch() const {
    if (!prepared.after_launch) return;
    wait();
    prepared.after_launch(
        [&](const std::string& name, void* data) { arena->take_output(name, data); });
  }
};

}  // namespace ladder
