#include "io/interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>

namespace ladder {
namespace {

std::atomic<const char*> temporary_file = nullptr;
std::atomic<int> worker_group = 0;

void clean_up(int signal) {
  if (const int group = worker_group) kill(-group, SIGKILL);
  if (const char* path = temporary_file) unlink(path);
  constexpr std::string_view kMessage = "\ninterrupted; the files written so far are whole\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  // Dying of the signal itself tells a calling shell to stop too.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void handle_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, clean_up);
}

void remove_on_interrupt(const char* path) { temporary_file = path; }

void kill_on_interrupt(int process_group) { worker_group = process_group; }

}  // namespace ladder
