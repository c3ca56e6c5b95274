#include "worker/process_state.hpp"

#include <malloc.h>
#include <omp.h>

#include <cstring>

namespace ladder {

ProcessState::Thread ProcessState::Thread::current() {
  Thread thread{};
  std::feclearexcept(FE_ALL_EXCEPT);  // On x86 the flags lie among the modes.
  fegetmode(&thread.arithmetic);
  sched_getaffinity(0, sizeof thread.cores, &thread.cores);
  return thread;
}

void ProcessState::Thread::restore() const {
  if (*this == current()) return;
  fesetmode(&arithmetic);
  sched_setaffinity(0, sizeof cores, &cores);
}

bool ProcessState::Thread::operator==(const Thread& other) const {
  return std::memcmp(&arithmetic, &other.arithmetic, sizeof arithmetic) == 0 &&
         CPU_EQUAL(&cores, &other.cores);
}

std::vector<ProcessState::Thread>& ProcessState::pool_in_force() {
  static std::vector<Thread> pool;
  return pool;
}

void ProcessState::save(Gpu* gpu, bool with_pool) {
  threads_ = omp_get_max_threads();
  dynamic_ = omp_get_dynamic();
  levels_ = omp_get_max_active_levels();
  main_ = Thread::current();
  if (gpu != nullptr) restore_device_ = gpu->save_settings();
  if (!with_pool) return;
  if (pool_.empty()) pool_.resize(threads_);
#pragma omp parallel num_threads(pool_.size())
  pool_[omp_get_thread_num()] = Thread::current();
  pool_in_force() = pool_;
}

void ProcessState::restore() const {
  if (pool_ != pool_in_force()) {
#pragma omp parallel num_threads(pool_.size())
    pool_[omp_get_thread_num()].restore();
    pool_in_force() = pool_;
  }
  omp_set_num_threads(threads_);
  omp_set_dynamic(dynamic_);
  omp_set_max_active_levels(levels_);
  main_.restore();
  // malloc's settings cannot be read, so they last for one turn. These are the ones that it would
  // come to by itself, which it would otherwise do by what the other variants free.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_MAX, 65536);
  mallopt(M_TOP_PAD, 128 << 10);
  if (restore_device_) restore_device_();
}

}  // namespace ladder
