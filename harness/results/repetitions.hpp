// A row's rounds as Google Benchmark lays out repetitions, for its tools.
#pragma once

#include <vector>

#include "results/json.hpp"

namespace ladder {

/// The row alone or, if `repeated`, an entry for each round and for their mean, median, standard
/// deviation and coefficient of variation. The median's entry is the row.
std::vector<Json> entries_of(const Row& row, bool repeated);

/// Whether it is one of those entries that only repeat what the row holds.
bool is_repetition_entry(const Json& entry);

}  // namespace ladder
