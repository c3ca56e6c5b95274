#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ladder {

struct TraceCounts {
  std::int64_t kernels = 0;
  std::int64_t memory_operations = 0;
};

/// From the output of `nsys stats --report cuda_gpu_trace --format csv`.
TraceCounts read_nsys_trace(std::string_view output);

/// The name of that report, from `nsys stats --help-reports`. It changed in 2023.
std::string trace_report_among(std::string_view reports);

}  // namespace ladder
