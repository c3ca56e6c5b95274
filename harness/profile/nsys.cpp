#include "profile/nsys.hpp"

#include <fmt/format.h>

#include "profile/nsys_trace.hpp"
#include "worker/rows.hpp"

namespace ladder {

Profile profile_with_nsys(const std::string& nsys, const Job& job,
                          const std::filesystem::path& folder) {
  const Request& request = job.requests.front();
  const std::string name = report_name(request, job.entries.front());
  const std::string range = range_name({.problem = request.problem,
                                        .case_name = request.case_name,
                                        .variant = job.entries.front().variant});
  const PendingReport report(folder, name + ".nsys-rep");
  const Outcome outcome = run_under(
      {nsys, "profile", "--trace=cuda,nvtx", "--sample=none", "--cpuctxsw=none",
       "--cuda-graph-trace=node", "--capture-range=nvtx", "--capture-range-end=stop",
       "--nvtx-capture=" + range + "@ladder", "--env-var=NSYS_NVTX_PROFILER_REGISTER_ONLY=0",
       "--output=" + report.escaped_path()},
      job);
  const Row& row = outcome.rows.front().front();
  if (row.status != Status::ok) return {row};
  if (!exists(report.path())) {
    refuse_empty(range,
                 "nsys wrote no report. If it left a .qdstrm file, its importer lacks libdw and "
                 "libelf: install them",
                 outcome.wrapper_output);
  }
  const PendingReport database(folder, name + ".sqlite");  // A by-product of `nsys stats`.
  // Listing its reports ends with status 1 in some versions.
  const std::string reports =
      output_of({"/bin/sh", "-c", R"("$0" stats --help-reports; true)", nsys});
  const std::string trace = output_of(
      {nsys, "stats", "--report", trace_report_among(reports), "--format", "csv", report.path()});
  const TraceCounts counts = read_nsys_trace(trace);
  if (counts.kernels + counts.memory_operations == 0) {
    refuse_empty(
        range,
        "nothing ran on the GPU in its NVTX range. Choose a variant and a case that use the GPU",
        trace);
  }
  return {
      row, report.keep(),
      fmt::format("kernels: {}, copies and memsets: {}", counts.kernels, counts.memory_operations)};
}

}  // namespace ladder
