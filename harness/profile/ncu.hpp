// Nsight Compute, run on variants' NVTX ranges.
#pragma once

#include "profile/tools.hpp"

namespace ladder {

struct NcuOptions {
  std::string program;
  std::filesystem::path folder;
  /// The most kernels to profile in a launch.
  std::int64_t most_kernels;
  std::vector<std::string> users_metrics = {};
};

/// The entries that one process profiles. Starting the profiler takes seconds.
struct NcuBatch {
  std::vector<std::size_t> entries;
  /// Each kernel is profiled once for each of its launch shapes, and stands for its repeats.
  /// Otherwise kernels are profiled in turn: all of each entry's, or a lone entry's first ones.
  bool by_shape = true;
};

/// `traced` has the rows of Task::trace. Those that are not ok are in no batch.
std::vector<NcuBatch> plan_batches(const std::vector<Row>& traced, std::int64_t most_kernels);

/// `job` has one request. `done` gets each entry's profile as soon as there is one. Throws, with
/// the remedy, if the profiler fails.
void profile_with_ncu(const NcuOptions& options, const Job& job, const std::vector<Row>& traced,
                      const std::function<void(const Entry&, const Profile&)>& done);

}  // namespace ladder
