// Google Benchmark's options, as `run` takes them.
#pragma once

#include <vector>

#include "cli/selection.hpp"

namespace ladder {

/// The library would act on these by itself in every worker, and write files or skip rounds.
void ignore_benchmark_environment();

/// Leaves out the rows whose names the regular expression does not find, or with a leading "-",
/// those that it does. Throws InputError if it is malformed or leaves none.
void apply_benchmark_filter(std::string filter, std::vector<Selection>& selections);

/// From --benchmark_repetitions and --benchmark_min_time.
Effort effort_of(const Options& options);

std::string row_name(const Point& point, const Entry& entry);

}  // namespace ladder
