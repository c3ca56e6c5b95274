#include "profile/ncu_counters.hpp"

#include <cmath>
#include <regex>

#include "core/kernel_name.hpp"
#include "core/text.hpp"

namespace ladder {
namespace {

using Kernels = std::vector<ProfiledKernel>;
using Figure = std::optional<double>;

const std::string kDuration = "gpu__time_duration.sum";
const std::string kOfPeak = ".pct_of_peak_sustained_elapsed";
const std::string kSectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum";
const std::string kRequests = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum";
const std::string kDram = "dram__bytes.sum";
const std::string kL2 = "lts__t_bytes.sum";
const std::string kOccupancy = "sm__warps_active.avg.pct_of_peak_sustained_active";
const std::string kInstructions = "smsp__inst_executed.sum";
const std::string kL1Sectors = "l1tex__t_sectors.sum";
const std::string kLocalLoads = "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum";
const std::string kLocalStores = "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum";
const std::string kSharedAtomics = "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum";
const std::string kBusiestAtomicUnit = "lts__d_atomic_input_cycles_active.max" + kOfPeak;
const std::string kMeanAtomicUnit = "lts__d_atomic_input_cycles_active.avg" + kOfPeak;
const std::string kTensor = "sm__pipe_tensor_cycles_active.avg" + kOfPeak;
/// From the SourceCounters section. The L1 counter of that name also counts clashes with global
/// loads.
const std::string kBankConflicts = "derived__memory_l1_wavefronts_shared_excessive";
constexpr std::string_view kStallPrefix = "smsp__average_warps_issue_stalled_";
constexpr std::string_view kStallSuffix = "_per_issue_active.ratio";
constexpr int kSectorBytes = 32;
/// A library's run to hundreds of letters.
constexpr std::size_t kLongestName = 40;

/// The floating-point operations in each count of a metric; 0 if it counts something else.
int flops_in(const std::string& metric) {
  static const std::regex kInstruction(
      R"(smsp__sass_thread_inst_executed_op_([fdh])(add|mul|fma)_pred_on\.sum)");
  static const std::regex kTensorOperation(
      R"(sm__ops_path_tensor_src(_(fp|bf|tf)\d+)+(_dst_fp\d+)?\.sum)");
  std::smatch parts;
  if (!metric.starts_with("smsp__sass_thread") && !metric.starts_with("sm__ops")) return 0;
  // An instruction on halves works on a pair.
  if (std::regex_match(metric, parts, kInstruction))
    return (parts[1] == "h" ? 2 : 1) * (parts[2] == "fma" ? 2 : 1);
  return std::regex_match(metric, kTensorOperation) ? 1 : 0;
}

/// A counter that is not a finite number is left out: a results file cannot hold it.
Figure if_finite(double value) { return std::isfinite(value) ? Figure(value) : std::nullopt; }

/// NaN if it lacks the metric.
double metric(const ProfiledKernel& kernel, const std::string& name) {
  const auto found = kernel.metrics.find(name);
  return found == kernel.metrics.end() ? NAN : found->second;
}

double total(const Kernels& kernels, const std::string& name) {
  double sum = 0;
  for (const ProfiledKernel& kernel : kernels) sum += kernel.weight * metric(kernel, name);
  return sum;
}

double mean_over_time(const Kernels& kernels, const std::string& name) {
  double sum = 0;
  for (const ProfiledKernel& kernel : kernels)
    sum += kernel.weight * metric(kernel, kDuration) * metric(kernel, name);
  return sum / total(kernels, kDuration);
}

double total_flops(const Kernels& kernels) {
  double sum = NAN;
  for (const auto& [name, value] : kernels.front().metrics) {
    if (const int each = flops_in(name))
      sum = (std::isnan(sum) ? 0 : sum) + each * total(kernels, name);
  }
  return sum;
}

std::string top_stall(const ProfiledKernel& kernel) {
  std::string top;
  double most = 0;
  for (const auto& [name, warps] : kernel.metrics) {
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

/// docs/results-file.md describes each.
Parameters figures_of(const ProfiledKernel& kernel, double share_of_time) {
  const auto of = [&](const std::string& name) { return metric(kernel, name); };
  const double sectors = of("memory_l2_theoretical_sectors_global");
  const std::pair<const char*, double> figures[] = {
      {"time_percent", 100 * share_of_time},
      {"blocks", of("launch__grid_size")},
      {"threads", of("launch__block_size")},
      {"multiprocessors", of("launch__sm_count")},
      {"waves", of("launch__waves_per_multiprocessor")},
      {"registers", of("launch__registers_per_thread")},
      {"shared_bytes",
       of("launch__shared_mem_per_block_static") + of("launch__shared_mem_per_block_dynamic")},
      {"compute_percent", of("sm__throughput.avg" + kOfPeak)},
      {"memory_percent", of("gpu__compute_memory_throughput.avg" + kOfPeak)},
      {"dram_percent", of("gpu__dram_throughput.avg" + kOfPeak)},
      {"l2_percent", of("lts__throughput.avg" + kOfPeak)},
      {"tensor_percent", of(kTensor)},
      {"active_threads", of("smsp__thread_inst_executed_pred_on_per_inst_executed.ratio")},
      {"excess_sector_percent",
       100 * (sectors - of("memory_l2_theoretical_sectors_global_ideal")) / sectors},
      {"bank_conflict_percent", 100 * of(kBankConflicts) / of("l1tex__cycles_elapsed.sum")},
      {"shared_atomic_percent", 100 * of(kSharedAtomics) / of("l1tex__cycles_elapsed.sum")},
      {"local_percent", 100 * (of(kLocalLoads) + of(kLocalStores)) / of(kL1Sectors)},
      {"busiest_atomic_percent", of(kBusiestAtomicUnit)},
      {"mean_atomic_percent", of(kMeanAtomicUnit)},
      {"finding_percent", kernel.finding_percent}};
  Parameters finite;
  for (const auto& [name, value] : figures) {
    if (std::isfinite(value)) finite.set(name, std::round(value * 100) / 100);
  }
  return finite;
}

void add_users_metrics(const Kernels& kernels, const std::string& asked, Counters& counters) {
  // Without a suffix, Nsight Compute gives several.
  for (const auto& [name, first] : kernels.front().metrics) {
    if (name != asked && !name.starts_with(asked + ".")) continue;
    const bool is_count = name.ends_with(".sum");
    const double value = is_count ? total(kernels, name) : mean_over_time(kernels, name);
    if (std::isfinite(value) && !(is_count && counters.partial)) counters.metrics.set(name, value);
  }
}

}  // namespace

std::vector<std::string> ncu_collection_options(std::string_view offered,
                                                const std::vector<std::string>& users_metrics) {
  std::vector<std::string> metrics = users_metrics;
  for (const std::string& line : split(offered, '\n')) {
    const std::string stem = line.substr(0, line.find(' ')) + ".";
    if (flops_in(stem + "sum") > 0) metrics.push_back(stem + "sum");
    for (const std::string* wanted :
         {&kDuration, &kSectors, &kRequests, &kDram, &kL2, &kOccupancy, &kInstructions, &kL1Sectors,
          &kLocalLoads, &kLocalStores, &kSharedAtomics, &kBusiestAtomicUnit, &kMeanAtomicUnit,
          &kTensor}) {
      if (wanted->starts_with(stem)) metrics.push_back(*wanted);
    }
  }
  std::vector<std::string> options = {"--import-source", "yes"};
  if (!metrics.empty()) options.insert(options.end(), {"--metrics", join(metrics, ",")});
  for (const char* section :
       {"SpeedOfLight", "LaunchStats", "Occupancy", "WarpStateStats", "SourceCounters"}) {
    options.insert(options.end(), {"--section", section});
  }
  return options;
}

void add_counters(const Kernels& kernels, const std::vector<std::string>& users_metrics,
                  Counters& counters) {
  if (kernels.empty()) return;
  double launches = 0;
  for (const ProfiledKernel& kernel : kernels) launches += kernel.weight;
  counters.kernels = std::llround(launches);
  counters.sampled = counters.kernels > std::ssize(kernels);
  counters.sectors_per_request = if_finite(total(kernels, kSectors) / total(kernels, kRequests));
  counters.occupancy_percent = if_finite(mean_over_time(kernels, kOccupancy));
  const double nanoseconds = total(kernels, kDuration), flops = total_flops(kernels);
  counters.flops_per_s = if_finite(1e9 * flops / nanoseconds);
  counters.dram_bytes_per_s = if_finite(1e9 * total(kernels, kDram) / nanoseconds);
  for (const std::string& asked : users_metrics) add_users_metrics(kernels, asked, counters);

  if (std::isfinite(nanoseconds)) {
    std::map<std::string, double> by_symbol;
    for (const ProfiledKernel& kernel : kernels)
      by_symbol[kernel.symbol] += kernel.weight * metric(kernel, kDuration);
    const ProfiledKernel& longest =
        *std::ranges::max_element(kernels, {}, [&](const ProfiledKernel& kernel) {
          return std::pair(by_symbol.at(kernel.symbol), kernel.weight * metric(kernel, kDuration));
        });
    counters.top_stall = top_stall(longest);
    counters.longest = {short_name(longest.symbol).substr(0, kLongestName), longest.finding,
                        figures_of(longest, by_symbol.at(longest.symbol) / nanoseconds)};
  }
  if (counters.partial) return;
  counters.flops = if_finite(flops);
  counters.dram_bytes = if_finite(total(kernels, kDram));
  counters.l2_bytes = if_finite(total(kernels, kL2));
  counters.instructions = if_finite(total(kernels, kInstructions));
  counters.bank_conflicts = if_finite(total(kernels, kBankConflicts));
  counters.spill_bytes =
      if_finite((total(kernels, kLocalLoads) + total(kernels, kLocalStores)) * kSectorBytes);
}

}  // namespace ladder
