#include "worker/channel.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "worker/messages.hpp"

namespace ladder {
namespace {

void send(int descriptor, const char* key, Json value) {
  const std::string text = dump(Json{{key, std::move(value)}});
  // If this fails the parent has gone, and there is no one to work for.
  if (dprintf(descriptor, "\n%s%s\n", std::string(kMessagePrefix).c_str(), text.c_str()) < 0)
    _exit(1);
}

}  // namespace

Channel::Channel()
    : descriptor_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)),
      input_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)) {
  if (descriptor_ < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ||
      std::freopen("/dev/null", "r", stdin) == nullptr) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot take over the standard streams");
  }
}

std::optional<Proposal> Channel::next() const {
  send(descriptor_, "next", true);
  std::string line;
  while (!line.ends_with('\n')) {
    std::array<char, 4096> chunk;
    const ssize_t count = read(input_, chunk.data(), chunk.size());
    if (count <= 0) _exit(1);
    line.append(chunk.data(), count);
  }
  const Json proposal = Json::parse(line);
  return proposal.is_null() ? std::nullopt : std::optional(proposal.get<Proposal>());
}

void Channel::attempt(const Attempt& attempt) const { send(descriptor_, "attempt", attempt); }
void Channel::context(const Context& context) const { send(descriptor_, "context", context); }
void Channel::planned(const std::vector<Row>& rows) const { send(descriptor_, "planned", rows); }
void Channel::stage(const std::string& doing) const { send(descriptor_, "stage", doing); }
void Channel::leave() const { send(descriptor_, "leave", true); }
void Channel::finished() const { send(descriptor_, "finished", true); }
void Channel::failure(const Failure& failure) const { send(descriptor_, "failure", failure); }
void Channel::refused(const std::string& reason) const { send(descriptor_, "refused", reason); }

void Channel::ceiling(const std::string& unit, double flops_per_second) const {
  send(descriptor_, "ceiling", {{"unit", unit}, {"rate", flops_per_second}});
}

void Channel::enter(const Entry& entry, const char* phase, double limit_seconds) const {
  send(descriptor_, "enter",
       {{"label", entry.label()}, {"phase", phase}, {"limit", limit_seconds}});
}

void Channel::enter_problem(const char* part, double limit_seconds) const {
  enter({}, part, limit_seconds);
}

void Channel::enter_draw(int number, double limit_seconds) const {
  send(descriptor_, "enter",
       {{"label", ""}, {"phase", "reference"}, {"limit", limit_seconds}, {"draw", number}});
}

void Channel::row(const Entry& entry, const Row& row) const {
  send(descriptor_, "row", {{"label", entry.label()}, {"row", row}});
}

void Channel::pace(const Entry& entry, const Pace& pace) const {
  send(descriptor_, "pace", {{"label", entry.label()}, {"pace", pace}});
}

}  // namespace ladder
