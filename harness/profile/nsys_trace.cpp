#include "profile/nsys_trace.hpp"

#include "core/text.hpp"

namespace ladder {

std::string trace_report_among(std::string_view reports) {
  const auto has = [&](const char* name) { return reports.contains(name); };
  return has("gputrace") && !has("cuda_gpu_trace") ? "gputrace" : "cuda_gpu_trace";
}

TraceCounts read_nsys_trace(std::string_view output) {
  TraceCounts counts;
  // Only kernels have a grid. No field before it is quoted, so commas are enough to find it.
  std::size_t grid_column = 0;
  for (const std::string& line : split(output, '\n')) {
    const std::vector<std::string> fields = split(line, ',');
    if (const auto heading = std::ranges::find(fields, "GrdX"); heading != fields.end()) {
      grid_column = heading - fields.begin();
    } else if (grid_column > 0 && fields.size() > grid_column) {
      ++(fields[grid_column].empty() ? counts.memory_operations : counts.kernels);
    }
  }
  return counts;
}

}  // namespace ladder
