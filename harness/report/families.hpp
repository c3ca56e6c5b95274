#pragma once

#include "report/ladders.hpp"

namespace ladder {

/// The ladders of one problem and type on one machine, which differ only in their case or size.
struct Family {
  /// Such as "gemm/type=float32".
  std::string name;
  std::vector<const Ladder*> ladders;

  /// What tells a ladder from the others: its case, its point of a sweep, or both.
  std::string heading_of(const Ladder& ladder) const;
  /// One for each label, in the order of the ladder.
  std::vector<const Step*> steps() const;
  /// Such as "wall", or "total or wall".
  std::string clocks() const;
};

std::vector<Family> families_of(const std::vector<Ladder>& ladders);

}  // namespace ladder
