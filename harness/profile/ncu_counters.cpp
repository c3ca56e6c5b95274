#include "profile/ncu_counters.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include "core/text.hpp"

namespace ladder {
namespace {

const std::string kDuration = "gpu__time_duration.sum";
const std::string kSectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum";
const std::string kRequests = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum";
const std::string kDramRead = "dram__bytes_read.sum";
const std::string kDramWritten = "dram__bytes_write.sum";
const std::string kOccupancy = "sm__warps_active.avg.pct_of_peak_sustained_active";
const std::string kInstructions = "smsp__inst_executed.sum";
/// From the SourceCounters section. The L1 counter of that name also counts clashes with global
/// loads.
const std::string kBankConflicts = "derived__memory_l1_wavefronts_shared_excessive";
const std::string kLocalLoads = "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum";
const std::string kLocalStores = "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum";
constexpr std::string_view kStallPrefix = "smsp__average_warps_issue_stalled_";
constexpr std::string_view kStallSuffix = "_per_issue_active.ratio";
constexpr int kSectorBytes = 32;

/// One kernel's numeric metrics, by name.
using Metrics = std::map<std::string, double>;

/// Nsight Compute quotes every field, and the NVTX fields have further quotes inside.
std::vector<std::string> fields_of(std::string_view line) {
  constexpr std::string_view kSeparator = R"(",")";
  line = line.substr(1, line.rfind('"') - 1);
  std::vector<std::string> fields;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = line.find(kSeparator);
    fields.emplace_back(line.substr(0, end));
    if (end != std::string_view::npos) line.remove_prefix(end + kSeparator.size());
  }
  return fields;
}

std::vector<Metrics> read_kernels(std::string_view csv) {
  std::vector<std::string> names;
  std::vector<Metrics> kernels;
  for (const std::string& line : split(csv, '\n')) {
    if (!line.starts_with('"')) continue;
    std::vector<std::string> fields = fields_of(line);
    if (names.empty()) {
      names = std::move(fields);
      continue;
    }
    // The line of units has no id.
    if (fields.size() != names.size() || fields[0].empty()) continue;
    Metrics& metrics = kernels.emplace_back();
    for (std::size_t i = 0; i < names.size(); ++i) {
      std::erase(fields[i], ',');  // thousands separators
      const char* const end = fields[i].data() + fields[i].size();
      double value = 0;
      const auto [stop, error] = std::from_chars(fields[i].data(), end, value);
      if (error == std::errc{} && stop == end) metrics[names[i]] = value;
    }
  }
  return kernels;
}

/// A counter that is not a finite number is left out: a results file cannot hold it.
std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Absent unless every kernel has every one of the metrics.
std::optional<double> total(const std::vector<Metrics>& kernels,
                            const std::vector<std::string>& names) {
  double sum = 0;
  for (const Metrics& metrics : kernels) {
    for (const std::string& name : names) {
      if (!metrics.contains(name)) return {};
      sum += metrics.at(name);
    }
  }
  return if_finite(sum);
}

std::optional<double> mean_over_time(const std::vector<Metrics>& kernels, const std::string& name) {
  const std::optional<double> duration = total(kernels, {kDuration});
  if (!duration || *duration <= 0 || !total(kernels, {name})) return {};
  double sum = 0;
  for (const Metrics& metrics : kernels) sum += metrics.at(name) * metrics.at(kDuration);
  return if_finite(sum / *duration);
}

/// Of the kernel that runs longest.
std::string top_stall(const std::vector<Metrics>& kernels) {
  if (!total(kernels, {kDuration})) return "";
  const Metrics& longest = *std::ranges::max_element(
      kernels, {}, [](const Metrics& metrics) { return metrics.at(kDuration); });
  std::string top;
  double most = 0;
  for (const auto& [name, warps] : longest) {
    if (!name.starts_with(kStallPrefix) || !name.ends_with(kStallSuffix) || warps <= most) continue;
    const std::size_t length = name.size() - kStallPrefix.size() - kStallSuffix.size();
    const std::string reason = name.substr(kStallPrefix.size(), length);
    if (reason == "selected") continue;  // The warp that issues is not stalled.
    top = reason;
    most = warps;
  }
  std::ranges::replace(top, '_', ' ');
  return top;
}

}  // namespace

std::vector<std::string> ncu_collection_options() {
  std::vector<std::string> options = {"--import-source", "yes", "--metrics",
                                      join({kDuration, kSectors, kRequests, kDramRead, kDramWritten,
                                            kOccupancy, kInstructions, kLocalLoads, kLocalStores},
                                           ",")};
  for (const char* section : {"SpeedOfLight", "LaunchStats", "Occupancy", "MemoryWorkloadAnalysis",
                              "WarpStateStats", "SourceCounters"}) {
    options.insert(options.end(), {"--section", section});
  }
  return options;
}

void read_ncu_counters(std::string_view csv, std::int64_t most_kernels, Counters& counters) {
  std::vector<Metrics> kernels = read_kernels(csv);
  counters.partial = std::ssize(kernels) > most_kernels;
  if (counters.partial) kernels.resize(most_kernels);
  counters.kernels = std::ssize(kernels);
  if (kernels.empty()) return;

  const std::optional<double> sectors = total(kernels, {kSectors});
  const std::optional<double> requests = total(kernels, {kRequests});
  if (sectors && requests) counters.sectors_per_request = if_finite(*sectors / *requests);
  counters.occupancy_percent = mean_over_time(kernels, kOccupancy);
  counters.top_stall = top_stall(kernels);
  if (counters.partial) return;
  counters.dram_bytes = total(kernels, {kDramRead, kDramWritten});
  counters.instructions = total(kernels, {kInstructions});
  counters.bank_conflicts = total(kernels, {kBankConflicts});
  if (const auto local = total(kernels, {kLocalLoads, kLocalStores})) {
    counters.spill_bytes = if_finite(*local * kSectorBytes);
  }
}

}  // namespace ladder
