// The settings that a variant can change and that would outlast its launch.
#pragma once

#include <sched.h>

#include <cfenv>
#include <functional>
#include <vector>

#include "gpu/gpu.hpp"

namespace ladder {

class ProcessState {
 public:
  /// Notes the settings as they are now, and the device's if there is one. Looking at OpenMP's
  /// threads wakes them, which disturbs the next launch, so it is done only `with_pool`.
  void save(Gpu* gpu, bool with_pool);
  void restore() const;

 private:
  /// Its rounding mode, its treatment of denormals and its cores.
  struct Thread {
    femode_t arithmetic;
    cpu_set_t cores;

    static Thread current();
    void restore() const;
    bool operator==(const Thread& other) const;
  };

  /// What OpenMP's threads were last seen with, or given.
  static std::vector<Thread>& pool_in_force();

  int threads_ = 0;
  int dynamic_ = 0;
  int levels_ = 0;
  Thread main_{};
  std::vector<Thread> pool_;
  std::function<void()> restore_device_;
};

}  // namespace ladder
