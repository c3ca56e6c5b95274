#pragma once

#include <string>
#include <vector>

#include "worker/job.hpp"

namespace ladder {

/// A worker's end of the wire in messages.hpp. It takes over standard input and output; whatever a
/// variant prints goes to standard error.
class Channel {
 public:
  Channel();

  void context(const Context& context) const;
  void ceiling(const std::string& unit, double flops_per_second) const;
  void planned(const std::vector<Row>& rows) const;
  void stage(const std::string& doing) const;
  /// The parent blames `entry` for whatever happens before leave(), and waits only so long.
  void enter(const Entry& entry, const char* phase, double limit_seconds) const;
  /// Likewise for a part of the problem, such as its reference, which takes the whole case with it.
  void enter_problem(const char* part, double limit_seconds) const;
  /// Likewise for making and answering a new draw, which the case can do without.
  void enter_draw(int number, double limit_seconds) const;
  void leave() const;
  void row(const Entry& entry, const Row& row) const;
  void pace(const Entry& entry, const Pace& pace) const;
  /// Waits for the parent. Nothing once it has no more.
  std::optional<Proposal> next() const;
  void attempt(const Attempt& attempt) const;
  void finished() const;
  void failure(const Failure& failure) const;
  void refused(const std::string& reason) const;

 private:
  int descriptor_;
  int input_;
};

}  // namespace ladder
