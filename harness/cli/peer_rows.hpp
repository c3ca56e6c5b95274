#pragma once

#include <cstdint>
#include <filesystem>

#include "results/results.hpp"

namespace ladder {

/// Completes a checked `row` with the name and rounds in `times_file`, and puts it into
/// `results_file`, which is made if it does not exist. A wrong row gets no times.
void record_peer(Row row, const std::filesystem::path& times_file, std::uint64_t seed,
                 const std::filesystem::path& results_file);

}  // namespace ladder
