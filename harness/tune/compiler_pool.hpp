#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "compile/compilation.hpp"

namespace ladder {

/// Fills the kernel cache on many cores. Each compiler is a process, since NVRTC takes locks, and
/// since one that crashes or hangs must cost only its own order.
class CompilerPool {
 public:
  struct Order {
    std::uint64_t ticket;
    std::vector<Compilation> compilations;
    /// Empty if all compiled.
    std::string error = {};
  };

  CompilerPool(int processes, double limit_seconds);
  ~CompilerPool();
  CompilerPool(const CompilerPool&) = delete;
  CompilerPool& operator=(const CompilerPool&) = delete;

  void submit(Order order);
  /// The orders that have not been taken.
  std::size_t size() const { return size_; }
  /// Those of them that no compiler has begun.
  std::size_t waiting() const;
  /// A finished order, or nothing if there is none within a tenth of a second. Throws InputError if
  /// no kernel can be compiled at all.
  std::optional<Order> take();

 private:
  void serve(const std::stop_token& stop);

  double limit_seconds_;
  std::size_t size_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable_any submitted_, finished_;
  std::deque<Order> waiting_, done_;
  std::exception_ptr failure_;
  /// Last, so that they end first.
  std::vector<std::jthread> threads_;
};

/// The main function of a compiler process. It answers each line of standard input with a line.
int run_compiler();

}  // namespace ladder
