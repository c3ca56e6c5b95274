#include "cli/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace ladder {
namespace {

constexpr const char* kEraseLine = "\r\033[K";
constexpr int kBarWidth = 20;
constexpr double kSlowSeconds = 3;

}  // namespace

void Progress::show(double fraction, const std::string& subject, const std::string& detail) {
  fraction = std::clamp(fraction, 0.0, 1.0);
  if (subject != subject_) since_subject_ = since_line_ = {};
  const bool is_slow = since_subject_.seconds() >= kSlowSeconds;
  const std::string elapsed = is_slow ? fmt::format(" ({:.0f} s)", since_subject_.seconds()) : "";
  winsize terminal{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0) {
    const std::string bar(static_cast<std::size_t>(fraction * kBarWidth), '#');
    const std::string line = fmt::format("[{:<{}}] {:3.0f}% {} {}{}", bar, kBarWidth,
                                         100 * fraction, subject, detail, elapsed);
    // A line that wrapped could not be erased.
    std::cerr << kEraseLine << line.substr(0, terminal.ws_col > 0 ? terminal.ws_col - 1 : 79);
    drawn_ = true;
  } else if (subject != subject_) {
    std::cerr << fmt::format("{:3.0f}% {}\n", 100 * fraction, subject);
  } else if (since_line_.seconds() >= std::max(kSlowSeconds, since_subject_.seconds() / 4)) {
    std::cerr << fmt::format("{:3.0f}% {} {}{}\n", 100 * fraction, subject, detail, elapsed);
    since_line_ = {};
  }
  subject_ = subject;
}

void Progress::clear() {
  if (drawn_) std::cerr << kEraseLine;
  drawn_ = false;
}

}  // namespace ladder
