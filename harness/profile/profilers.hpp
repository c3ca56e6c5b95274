// Nsight Compute and Nsight Systems, each run on one variant's NVTX range.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "worker/job.hpp"

namespace ladder {

struct Profile {
  /// Skipped or failed if the variant did not run; then there is nothing else.
  Row row;
  std::filesystem::path report = {};
  /// What was captured, in a few words.
  std::string content = {};
  std::optional<Counters> counters = {};
};

/// `tool` is "ncu" or "nsys". Throws InputError, with the remedy, if it is not installed.
std::string find_profiler(const std::string& tool);

/// `job` has one request and one entry. Throws, with the remedy, if the profiler fails.
Profile profile_with_ncu(const std::string& ncu, const Job& job,
                         const std::filesystem::path& folder, std::int64_t most_kernels);
Profile profile_with_nsys(const std::string& nsys, const Job& job,
                          const std::filesystem::path& folder);

}  // namespace ladder
