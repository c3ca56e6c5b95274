// The settings that won a tuning.
#pragma once

#include <optional>
#include <vector>

#include "results/results.hpp"

namespace ladder {

/// From the fastest down.
std::vector<const Row*> finalists_of(const SearchRecord& search, const Results& results);

/// "gemm/type=float32", or just the problem if it has one type.
std::string typed_problem(const SearchRecord& search);

/// The searches of one variant, for one type, on all the cases.
struct TunedVariant {
  const Results* results;
  std::vector<const SearchRecord*> searches;
  /// Of the settings that passed the final rounds on every case with a winner, the one with the
  /// least geometric mean of its times. Its row on each of those cases; empty if there is none.
  std::vector<const Row*> overall;
};

std::vector<TunedVariant> tuned_variants(const Results& results);

/// A search of the variant in which this row's setting gave a wrong answer, or null.
const SearchRecord* where_wrong(const Row& row, const TunedVariant& variant);

}  // namespace ladder
