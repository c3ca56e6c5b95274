#include "worker/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

#include "core/self.hpp"
#include "core/text.hpp"
#include "io/interrupt.hpp"

namespace ladder {
namespace {

int checked(long result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot run a worker");
  return static_cast<int>(result);
}

}  // namespace

Descriptor::Descriptor(int descriptor) : descriptor_(checked(descriptor)) {}
Descriptor::~Descriptor() { close(descriptor_); }

Process::Process(const std::vector<std::string>& command, Options options) : options_(options) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC));
  output_.emplace(ends[0]);
  const Descriptor childs_end(ends[1]);
  // A socket, unlike a pipe, can be written without the risk of SIGPIPE.
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()));
  input_.emplace(ends[0]);
  const Descriptor childs_input(ends[1]);
  if (!options.with_input) input_.reset();

  const InterruptsHeld held;
  const int parent = getpid();
  const std::vector<std::string>& own = self().command;
  const bool is_own =
      command.size() > own.size() && std::equal(own.begin(), own.end(), command.begin());
  std::fflush(nullptr);
  id_ = is_own && self().fork && !options.off_main_thread ? self().fork() : -1;
  const bool goes_on_as_fork = id_ == 0;
  if (id_ < 0) id_ = checked(fork());
  if (id_ == 0) {
    // A group of its own lets us kill its children too; such a group may still print to a terminal.
    setpgid(0, 0);
    std::signal(SIGTTOU, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);  // It died too early for that.
    held.let_through_in_child();
    dup2(childs_input.get(), STDIN_FILENO);
    dup2(childs_end.get(), STDOUT_FILENO);
    if (options.merge_errors) dup2(childs_end.get(), STDERR_FILENO);
    if (goes_on_as_fork) _exit(self().main({command.begin() + std::ssize(own), command.end()}));
    execv(arguments[0], arguments.data());
    _exit(127);
  }
  setpgid(id_, id_);
  if (!options.off_main_thread) kill_on_interrupt(id_);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  if (!options_.off_main_thread) spare_on_interrupt(id_);
  waitpid(id_, nullptr, 0);
}

std::optional<std::string> Process::read_line(double limit_seconds,
                                              const std::function<void()>& waiting) {
  constexpr int kTickMilliseconds = 100;
  // Counting ticks, not reading a clock, keeps time spent suspended by Ctrl-Z out of the limit.
  double waited_seconds = 0;
  while (!unread_.contains('\n')) {
    pollfd request{.fd = output_.value().get(), .events = POLLIN};
    if (poll(&request, 1, kTickMilliseconds) <= 0) {
      waited_seconds += kTickMilliseconds * 1e-3;
      if (waiting) waiting();
      timed_out_ = waited_seconds > limit_seconds;
      if (!timed_out_) continue;
      kill(-id_, SIGKILL);
      return {};
    }
    std::array<char, 1 << 14> chunk;
    const int count = checked(read(output_.value().get(), chunk.data(), chunk.size()));
    if (count == 0)
      return unread_.empty() ? std::nullopt : std::optional(std::exchange(unread_, {}));
    unread_.append(chunk.data(), count);
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

void Process::write_line(const std::string& line) const {
  const std::string text = line + "\n";
  send(input_.value().get(), text.data(), text.size(), MSG_NOSIGNAL);
}

std::string Process::wait() {
  // Left unreaped until the destructor, so that its id still names only its own group.
  siginfo_t ending{};
  checked(waitid(P_PID, id_, &ending, WEXITED | WNOWAIT));
  if (ending.si_code == CLD_KILLED && ending.si_status == SIGKILL) {
    return "was killed, as happens when the host is out of memory";
  }
  if (ending.si_code != CLD_EXITED) return fmt::format("crashed ({})", strsignal(ending.si_status));
  return ending.si_status == 0 ? "" : fmt::format("exited with status {}", ending.si_status);
}

std::optional<std::string> find_program(const std::string& name) {
  const char* const path = std::getenv("PATH");
  std::vector<std::string> folders = split(path != nullptr ? path : "", ':');
  folders.emplace_back("/usr/local/cuda/bin");
  for (const std::filesystem::path folder : folders) {
    const std::filesystem::path program = folder / name;
    if (access(program.c_str(), X_OK) == 0 && !is_directory(program)) return absolute(program);
  }
  return {};
}

}  // namespace ladder
