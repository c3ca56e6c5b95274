#include "tune/compiler_pool.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <iostream>

#include "core/self.hpp"
#include "io/interrupt.hpp"
#include "results/json.hpp"
#include "worker/process.hpp"

namespace ladder {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compilation, file, name, options, key)

namespace {

struct PoolStopped {};

/// The error, if any. A compiler that has failed is not kept.
std::string ask(std::optional<Process>& compiler, const std::vector<Compilation>& compilations,
                double limit_seconds, const std::stop_token& stop) {
  if (!compiler) {
    compiler.emplace(followed_by(self().bare_command, {"compiler"}),
                     Process::Options{.with_input = true, .off_main_thread = true});
  }
  compiler->write_line(dump(compilations));
  while (const auto line = compiler->read_line(limit_seconds, [&] {
    if (stop.stop_requested()) throw PoolStopped{};
  })) {
    // A study may print as it starts.
    const Json reply = Json::parse(*line, nullptr, false);
    if (reply.contains("refused")) throw InputError(reply["refused"].get<std::string>());
    if (reply.contains("error")) return reply["error"];
  }
  std::string error = compiler->timed_out()
                          ? fmt::format("the compiler did not finish within {} s", limit_seconds)
                          : "the compiler " + compiler->wait();
  compiler.reset();
  return error;
}

}  // namespace

CompilerPool::CompilerPool(int processes, double limit_seconds) : limit_seconds_(limit_seconds) {
  const InterruptsHeld held;  // For good, in the new threads.
  for (int i = 0; i < processes; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  }
}

CompilerPool::~CompilerPool() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

void CompilerPool::submit(Order order) {
  const std::lock_guard lock(mutex_);
  (order.compilations.empty() ? done_ : waiting_).push_back(std::move(order));
  ++size_;
  submitted_.notify_one();
}

std::size_t CompilerPool::waiting() const {
  const std::lock_guard lock(mutex_);
  return waiting_.size();
}

std::optional<CompilerPool::Order> CompilerPool::take() {
  std::unique_lock lock(mutex_);
  finished_.wait_for(lock, std::chrono::milliseconds(100), [&] { return !done_.empty(); });
  if (failure_) std::rethrow_exception(failure_);
  if (done_.empty()) return {};
  Order order = std::move(done_.front());
  done_.pop_front();
  --size_;
  return order;
}

void CompilerPool::serve(const std::stop_token& stop) {
  std::optional<Process> compiler;
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
    Order order = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    try {
      order.error = ask(compiler, order.compilations, limit_seconds_, stop);
    } catch (...) {
      lock.lock();
      failure_ = std::current_exception();
      break;
    }
    lock.lock();
    done_.push_back(std::move(order));
    finished_.notify_one();
  }
  lock.unlock();
}

int run_compiler() {
  // The worker that is timing launches must never wait for a core.
  setpriority(PRIO_PROCESS, 0, PRIO_MAX - 1);
  // Or NVRTC would start CUDA, for a cache of its own.
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  for (std::string line; std::getline(std::cin, line);) {
    Json reply = {{"error", ""}};
    try {
      for (const Json& compilation : Json::parse(line)) compile(compilation);
    } catch (const CompileError& error) {
      reply["error"] = error.what();
    } catch (const Unsupported& reason) {
      reply["refused"] = reason.what();
    }
    std::cout << '\n' << dump(reply) << std::endl;
  }
  return 0;
}

}  // namespace ladder
