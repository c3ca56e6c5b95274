#include "profile/profilers.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/interrupt.hpp"
#include "ladder/errors.hpp"
#include "profile/ncu_counters.hpp"
#include "profile/nsys_trace.hpp"
#include "worker/process.hpp"
#include "worker/rows.hpp"
#include "worker/supervisor.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

std::string range_of(const Job& job) {
  const Request& request = job.requests.front();
  return range_name({.problem = request.problem,
                     .case_name = request.case_name,
                     .variant = job.entries.front().variant});
}

/// Both profilers expand % in the name of a report.
std::string without_macros(const fs::path& path) {
  std::string escaped;
  for (const char c : path.string()) escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

/// The profiler writes to a fresh name, so that an earlier report can neither pass for a new one
/// nor be lost to a failed run.
class PendingReport {
 public:
  PendingReport(const fs::path& folder, const std::string& name)
      : final_(folder / name), pending_(absolute(folder) / ("pending." + name)) {
    fs::remove(path());
  }

  const fs::path& path() const { return pending_.path(); }
  fs::path keep() const {
    fs::rename(path(), final_);
    return final_;
  }

 private:
  fs::path final_;
  TemporaryFile pending_;
};

void require_counter_access(const std::string& log) {
  if (log.find("ERR_NVGPUCTRPERM") == std::string::npos) return;
  throw InputError(
      "the driver denies this user the GPU's performance counters. Run as root, give a container "
      "--cap-add SYS_ADMIN, or have the module option NVreg_RestrictProfilingToAdminUsers=0 set. "
      "--tool nsys needs no counters");
}

Outcome run_under(const std::vector<std::string>& wrapper, const Job& job) {
  try {
    Outcome outcome = supervise(job, {.wrapper = wrapper});
    require_counter_access(outcome.wrapper_output);
    return outcome;
  } catch (const WorkerFailed& failure) {
    require_counter_access(failure.what());
    throw;
  }
}

[[noreturn]] void refuse_empty(const std::string& range, const std::string& remedy,
                               const std::string& log) {
  throw std::runtime_error(fmt::format("the profile of {} is empty: {}\n{}", range, remedy, log));
}

std::string output_of(const std::vector<std::string>& command) {
  Process process(command, {.merge_errors = true});
  std::string output;
  while (const auto line = process.read_line(INFINITY)) output += *line + "\n";
  if (const std::string ending = process.wait(); !ending.empty()) {
    throw std::runtime_error(fmt::format("{} {}:\n{}", command.front(), ending, output));
  }
  return output;
}

}  // namespace

std::string find_profiler(const std::string& tool) {
  if (const auto program = find_program(tool)) return *program;
  throw InputError(
      fmt::format("{} is not on the PATH. Install {}, which comes with the CUDA Toolkit, "
                  "or add its folder to the PATH",
                  tool, tool == "ncu" ? "Nsight Compute" : "Nsight Systems"));
}

Profile profile_with_ncu(const std::string& ncu, const Job& job, const fs::path& folder,
                         std::int64_t most_kernels) {
  const std::string range = range_of(job);
  const PendingReport report(folder, range + ".ncu-rep");
  std::vector<std::string> wrapper = ncu_collection_options();
  // One kernel more than is wanted shows whether there were more.
  wrapper.insert(wrapper.begin(),
                 {ncu, "--nvtx", "--nvtx-include", "ladder@" + range + "/", "--clock-control",
                  "none", "--cache-control", job.cold ? "all" : "none", "--launch-count",
                  std::to_string(most_kernels + 1), "--export", without_macros(report.path())});
  const Outcome outcome = run_under(wrapper, job);
  const Row& row = outcome.rows.front().front();
  if (row.status != Status::ok) return {row};

  Counters counters{.problem = row.problem,
                    .case_name = row.case_name,
                    .variant = row.variant,
                    .digest = row.digest,
                    .minimum_bytes = row.bytes_read + row.bytes_written};
  if (exists(report.path())) {
    const std::string csv = output_of(
        {ncu, "--import", report.path(), "--csv", "--page", "raw", "--print-units", "base"});
    read_ncu_counters(csv, most_kernels, counters);
  }
  if (counters.kernels == 0) {
    refuse_empty(range,
                 "no kernel ran in its NVTX range. Launch kernels from the thread that Ladder "
                 "calls, or use --tool nsys, which also sees copies and other threads",
                 outcome.wrapper_output);
  }
  return {row, report.keep(), fmt::format("kernels: {}", counters.kernels), counters};
}

Profile profile_with_nsys(const std::string& nsys, const Job& job, const fs::path& folder) {
  const std::string range = range_of(job);
  const PendingReport report(folder, range + ".nsys-rep");
  const Outcome outcome = run_under(
      {nsys, "profile", "--trace=cuda,nvtx", "--sample=none", "--cpuctxsw=none",
       "--cuda-graph-trace=node", "--capture-range=nvtx", "--capture-range-end=stop",
       "--nvtx-capture=" + range + "@ladder", "--env-var=NSYS_NVTX_PROFILER_REGISTER_ONLY=0",
       "--output=" + without_macros(report.path())},
      job);
  const Row& row = outcome.rows.front().front();
  if (row.status != Status::ok) return {row};
  if (!exists(report.path())) {
    refuse_empty(range,
                 "nsys wrote no report. If it left a .qdstrm file, its importer lacks libdw and "
                 "libelf: install them",
                 outcome.wrapper_output);
  }
  const PendingReport database(folder, range + ".sqlite");  // A by-product of `nsys stats`.
  const std::string trace =
      output_of({nsys, "stats", "--report", "cuda_gpu_trace", "--format", "csv", report.path()});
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
