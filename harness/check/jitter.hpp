// Spares a variant whose last bits vary, as with atomics, a problem's own check of every launch.
// That check runs on the host, where it is slow and would also slow the launch after it.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "check/arena.hpp"
#include "check/draw.hpp"
#include "gpu/gpu.hpp"
#include "ladder/function_ref.hpp"

namespace ladder {

/// Follows the launches of one variant on one draw. It keeps the outputs of one that passed.
class Jitter {
 public:
  /// The verdict on the outputs in `arena`. `judge` gives it, unless they are within twice as far
  /// of the kept ones as outputs that `judge` has passed.
  Accuracy verdict(Gpu& gpu, const Arena& arena, const Draw& draw, FunctionRef<Accuracy()> judge);

 private:
  /// The largest relative difference from the kept outputs; infinite if it is more than rounding.
  double distance(Gpu& gpu, const Arena& arena, const Draw& draw) const;
  void keep(Gpu& gpu, const Arena& arena, const Draw& draw);

  std::optional<Accuracy> passed_;
  std::map<std::string, Bytes> kept_;
  double widest_ = 0;
};

}  // namespace ladder
