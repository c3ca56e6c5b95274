#include "io/interrupt.hpp"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <vector>

namespace ladder {
namespace {

constexpr std::array kInterrupts = {SIGINT, SIGTERM, SIGHUP};

/// Changed only while interrupts are held, so that the handler finds it in order.
struct Leftovers {
  std::vector<const char*> files;
  std::vector<int> leaders;
};

Leftovers& leftovers() {
  static auto* const never_destroyed = new Leftovers;  // An interrupt may come during exit.
  return *never_destroyed;
}

pthread_t main_thread;

sigset_t interrupts() {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : kInterrupts) sigaddset(&set, signal);
  return set;
}

void clean_up(int signal) {
  // Were the main thread left running, it could make a file that has just been removed.
  if (pthread_equal(pthread_self(), main_thread) == 0) {
    pthread_kill(main_thread, signal);
    return;
  }
  for (const int leader : leftovers().leaders) kill(-leader, SIGKILL);
  for (const char* file : leftovers().files) unlink(file);
  constexpr std::string_view kMessage = "\ninterrupted; the files written so far are whole\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());

  // A worker takes a moment to give up its GPU. A second interrupt ends the wait.
  for (const int interrupt : kInterrupts) std::signal(interrupt, SIG_DFL);
  const sigset_t held = interrupts();
  pthread_sigmask(SIG_UNBLOCK, &held, nullptr);
  for (const int leader : leftovers().leaders) waitpid(leader, nullptr, 0);
  // Dying of the signal itself tells a calling shell to stop too.
  std::raise(signal);
}

}  // namespace

void handle_interrupts() {
  main_thread = pthread_self();
  leftovers();
  struct sigaction action{};
  action.sa_handler = clean_up;
  action.sa_mask = interrupts();
  action.sa_flags = SA_RESTART;
  for (const int signal : kInterrupts) {
    const bool under_nohup = signal == SIGHUP && std::signal(SIGHUP, SIG_IGN) == SIG_IGN;
    if (!under_nohup) sigaction(signal, &action, nullptr);
  }
  // Past a limit on file size a write then fails, as on a full disk, and does not end the program.
  std::signal(SIGXFSZ, SIG_IGN);
}

void limit_exit(int status) {
  std::fflush(nullptr);
  std::thread([status] {
    std::this_thread::sleep_for(std::chrono::seconds(3));
    std::_Exit(status);
  }).detach();
}

InterruptsHeld::InterruptsHeld() {
  const sigset_t held = interrupts();
  pthread_sigmask(SIG_BLOCK, &held, &before_);
}

InterruptsHeld::~InterruptsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

void InterruptsHeld::let_through_in_child() const {
  leftovers().files.clear();
  leftovers().leaders.clear();
  pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

TemporaryFile::TemporaryFile(std::filesystem::path path) : path_(std::move(path)) {
  const InterruptsHeld held;
  leftovers().files.push_back(path_.c_str());
}

TemporaryFile::~TemporaryFile() {
  const InterruptsHeld held;
  unlink(path_.c_str());
  std::erase(leftovers().files, path_.c_str());
}

void kill_on_interrupt(int leader) {
  const InterruptsHeld held;
  leftovers().leaders.push_back(leader);
}

void spare_on_interrupt(int leader) {
  const InterruptsHeld held;
  std::erase(leftovers().leaders, leader);
}

}  // namespace ladder
