// Nsight Systems, run on one variant's NVTX range.
#pragma once

#include "profile/tools.hpp"

namespace ladder {

/// `job` has one request and one entry. Throws, with the remedy, if the profiler fails.
Profile profile_with_nsys(const std::string& nsys, const Job& job,
                          const std::filesystem::path& folder);

}  // namespace ladder
