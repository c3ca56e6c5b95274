#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "check/arena.hpp"
#include "check/solve.hpp"

namespace ladder {

/// A variant wrote where it must not. Nothing in its process can be trusted after that.
struct Trespass : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A prepared variant, bound to the arrays that it is checked and timed on.
struct Runner {
  LaunchTraits traits;
  std::function<void(Stream)> launcher;
  Arena* arena = nullptr;
  /// Null for a launch on the CPU.
  Gpu* gpu = nullptr;
  /// "problem.variant.case", its NVTX range.
  std::string range;

  /// Only enqueues the work, unless the variant itself waits.
  void launch() const { launcher(gpu != nullptr ? gpu->stream() : nullptr); }
  void wait() const {
    if (gpu != nullptr) gpu->synchronize();
  }
};

/// Holds one instance where variants run on it, and judges what they leave there.
class Stage {
 public:
  Stage(const Problem& problem, Instance instance, LazyGpu& gpu, std::size_t guard_bytes);

  const Instance& instance() const { return instance_; }
  /// Host arrays of the outputs' shapes, free to overwrite.
  const Arrays& scratch_outputs() const { return outputs_; }

  /// Throws Unsupported if the card has no room for the arrays.
  Runner bind(const Prepared& prepared, std::string range);

  /// Computes the answers to the current inputs, unless that has been done.
  void require_answers();

  /// Puts other inputs, and the other poison, at the same addresses.
  void perturb();

  /// Launches on poisoned outputs and takes them as soon as the variant says they are ready.
  /// Returns the microseconds that it took.
  double launch_for_check(const Runner& runner);

  /// Judges the outputs that launch_for_check took. Throws Trespass.
  Comparison judge_check(const Runner& runner);

  /// Judges what a timed launch left. Outputs that have not been seen before are compared only if
  /// `thorough`, since that is slow for large ones. Throws Trespass.
  std::optional<Comparison> judge_timed(const Runner& runner, bool thorough);

 private:
  Arena& arena_for(Place place);
  Comparison judge_outputs(std::uint64_t digest);

  const Problem& problem_;
  Instance instance_;
  LazyGpu& gpu_;
  std::size_t guard_bytes_;
  std::byte poison_ = kNanPoison;
  std::optional<Arena> on_host_;
  std::optional<Arena> on_device_;
  Arrays outputs_;
  std::optional<Arrays> answers_;
  /// By the digest of the outputs: most launches, and many variants, give the same bits.
  std::map<std::uint64_t, Comparison> verdicts_;
};

}  // namespace ladder
