#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "check/arena.hpp"
#include "check/draw.hpp"
#include "check/jitter.hpp"
#include "check/runner.hpp"
#include "check/solve.hpp"
#include "ladder/function_ref.hpp"

namespace ladder {

/// Keeps one draw where variants run on it, in host and device memory, and judges what they leave.
class Fixture {
 public:
  /// Runs some of the harness's own work in the middle of a variant's turn.
  using Aside = FunctionRef<void(FunctionRef<void()>)>;

  Fixture(const Problem& problem, Instance instance, LazyGpu& gpu, std::size_t guard_bytes);

  const Problem& problem() const { return problem_; }
  const Draw& draw() const { return draw_; }
  /// Whether the draw has answers. Until it has, launches go unchecked.
  bool can_judge() const { return !draw_.expected.empty() || !draw_.answers.empty(); }
  /// Host arrays of the outputs' shapes, free to overwrite.
  const Arrays& host_outputs() const { return host_outputs_; }

  /// Both throw Unsupported if the card has no room for the arrays.
  Arena& arena_for(Place place);
  Runner bind(const Prepared& prepared, std::string range, Precision precision = Precision::full);

  /// Another runner may come to have its address.
  void forget(const Runner& runner) { jitters_.erase(&runner); }

  /// Takes a draw whose inputs are the ones in place.
  void set_answers(Draw draw);
  /// Puts a draw of the same shapes at the same addresses.
  void load(Draw draw);

  /// The verdict on the outputs of a runner's last launch. Most launches, and many variants, give
  /// bits that have been judged before, and then a digest is all it takes. Any other judging is
  /// handed to `aside` to be run.
  const Accuracy& judge(const Runner& runner, Aside aside);

  /// The verdict on what is in host_outputs().
  const Accuracy& judge_host_outputs(const Runner& runner, Aside aside);

 private:
  /// Whether the default check can be made where the outputs are.
  bool can_judge_on_card() const;
  const Accuracy& remembered(std::uint64_t digest, Precision precision,
                             FunctionRef<Accuracy()> judge_afresh, Aside aside);
  void upload_answers();
  Accuracy judge_on_card(const Runner& runner);

  const Problem& problem_;
  LazyGpu& gpu_;
  std::size_t guard_bytes_;
  Draw draw_;
  std::size_t loads_ = 0;
  std::optional<Arena> on_host_;
  std::optional<Arena> on_card_;
  Arrays host_outputs_;
  std::map<std::string, Bytes> answers_on_card_;
  std::map<std::pair<std::uint64_t, Precision>, Accuracy> verdicts_;
  std::map<const Runner*, Jitter> jitters_;
};

}  // namespace ladder
