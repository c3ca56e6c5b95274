// What Ctrl-C, SIGTERM and a closed terminal must not leave behind. For the main thread only.
#pragma once

#include <csignal>
#include <filesystem>

namespace ladder {

void handle_interrupts();

/// Ends the process with `status` if it is still there in a few seconds, as it is when a study's
/// static objects wait for threads that never finish.
void limit_exit(int status);

/// Puts off an interrupt for as long as it exists.
class InterruptsHeld {
 public:
  InterruptsHeld();
  ~InterruptsHeld();
  InterruptsHeld(const InterruptsHeld&) = delete;
  InterruptsHeld& operator=(const InterruptsHeld&) = delete;

  /// A forked child must not clean up for its parent, and never gets to the destructor.
  void let_through_in_child() const;

 private:
  sigset_t before_{};
};

/// A path whose file is removed along with this object, or on an interrupt.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::filesystem::path path);
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// `leader` is a child that leads a process group.
void kill_on_interrupt(int leader);
void spare_on_interrupt(int leader);

}  // namespace ladder
