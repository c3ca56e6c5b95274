#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ladder {

/// Owns a file descriptor. Throws std::system_error when given a failed call's result.
class Descriptor {
 public:
  explicit Descriptor(int descriptor);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

/// A child whose standard input we write and whose standard output we read. It and its own children
/// never outlive this object.
class Process {
 public:
  struct Options {
    /// Standard error is read too.
    bool merge_errors = false;
    /// Otherwise its standard input is empty.
    bool with_input = false;
    /// Interrupts are the main thread's business, so this child just dies with its thread.
    bool off_main_thread = false;
  };

  /// `command` starts with a path.
  Process(const std::vector<std::string>& command, Options options);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Nothing once the output has ended, or once the child has been killed for taking longer.
  /// `waiting` is called several times a second meanwhile.
  std::optional<std::string> read_line(double limit_seconds,
                                       const std::function<void()>& waiting = {});

  /// A child that has gone shows in the next read_line().
  void write_line(const std::string& line) const;

  bool timed_out() const { return timed_out_; }

  /// Waits for the child. Empty if it exited with status 0, else how it ended.
  std::string wait();

 private:
  Options options_;
  std::optional<Descriptor> input_, output_;
  int id_ = 0;
  std::string unread_;
  bool timed_out_ = false;
};

/// Looks on the PATH, then in the CUDA toolkit's usual place.
std::optional<std::string> find_program(const std::string& name);

}  // namespace ladder
