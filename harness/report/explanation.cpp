#include "report/explanation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "report/cells.hpp"

namespace ladder {
namespace {

/// A cause is named if it accounts for this much of a kernel's time, and a unit if it is this busy.
constexpr double kLeastShare = 0.3, kBusyPercent = 60;
/// Atomics are contended if one slice of L2 gets so many times its share.
constexpr double kUnevenAtomics = 4;
constexpr double kLeastChange = 1.2;
constexpr std::size_t kMostChanges = 3;

double figure(const Counters& counters, const char* name) {
  return counters.longest && counters.longest->figures.contains(name)
             ? counters.longest->figures.real(name)
             : 0;
}

struct Remark {
  double size;
  std::string words;
};

/// Each with the share of the time that it would save to mend it: the share of a unit's work that
/// is waste, times how busy that unit is.
std::vector<Remark> causes(const Counters& counters) {
  const auto of = [&](const char* name) { return figure(counters, name); };
  const double compute = of("compute_percent") / 100, memory = of("memory_percent") / 100;
  const double atomics = of("busiest_atomic_percent") / 100,
               busiest = std::max({compute, memory, atomics});
  const bool shared_atomics = 2 * of("shared_atomic_percent") > of("bank_conflict_percent");
  return {
      {(1 - of("waves")) * (1 - busiest),
       fmt::format("too small a grid ({} block{} on {} multiprocessors{})", of("blocks"),
                   of("blocks") == 1 ? "" : "s", of("multiprocessors"),
                   of("waves") < 0.01 ? "" : fmt::format(", {:.2f} of a wave", of("waves")))},
      {of("excess_sector_percent") / 100 * memory,
       fmt::format("uncoalesced accesses ({:.0f}% of its global sectors are excess)",
                   of("excess_sector_percent"))},
      {shared_atomics ? 0 : of("bank_conflict_percent") / 100,
       fmt::format("bank conflicts ({:.0f}% of shared memory's cycles)",
                   of("bank_conflict_percent"))},
      {of("shared_atomic_percent") / 100,
       fmt::format("atomics in shared memory ({:.0f}% of its cycles)",
                   of("shared_atomic_percent"))},
      {of("local_percent") / 100 * memory,
       fmt::format("spills or arrays in local memory ({:.0f}% of L1's traffic)",
                   of("local_percent"))},
      {(1 - of("active_threads") / 32) * compute,
       fmt::format("divergence ({:.1f} of 32 threads active)", of("active_threads"))},
      // One address holds a unit up for longer than it counts as active, so it is set against the
      // others.
      {atomics < 0.1 ? 0 : 1 - std::max(compute, memory) / atomics,
       fmt::format(
           "{}atomics (the busiest of L2's atomic units is {:.0f}% active, and their mean {:.1f}%)",
           of("busiest_atomic_percent") > kUnevenAtomics * of("mean_atomic_percent") ? "contended "
                                                                                     : "",
           of("busiest_atomic_percent"), of("mean_atomic_percent"))}};
}

std::string bound_of(const Counters& counters) {
  const Remark cause = std::ranges::max(causes(counters), {}, &Remark::size);
  if (cause.size >= kLeastShare) return cause.words;
  const auto of = [&](const char* name) { return figure(counters, name); };
  // Memory throughput is that of its busiest part, and compute throughput likewise.
  const double compute = of("compute_percent"), memory = of("memory_percent"),
               near = 0.95 * std::max(compute, memory);
  if (std::max(compute, memory) < kBusyPercent) {
    return fmt::format(
        "latency (compute is at {:.0f}% of its peak and memory at {:.0f}%, and the top stall is "
        "{})",
        compute, memory, counters.top_stall);
  }
  const std::pair<const char*, const char*> units[] = {{"dram_percent", "DRAM bandwidth"},
                                                       {"tensor_percent", "the tensor cores"},
                                                       {"l2_percent", "L2 bandwidth"},
                                                       {"memory_percent", "L1 and shared memory"},
                                                       {"compute_percent", "compute throughput"}};
  const auto* const unit =
      std::ranges::find_if(units, [&](const auto& one) { return of(one.first) >= near; });
  return fmt::format("{} ({:.0f}% of its peak)", unit->second, of(unit->first));
}

std::string changes_from(const Counters& parent, const Counters& step) {
  std::vector<Remark> changes;
  const auto add = [&](const char* what, std::optional<double> before, std::optional<double> after,
                       const char* unit, bool matters = true) {
    if (!before || !after || !matters || *before == *after) return;
    const double size = std::abs(std::log(*after / *before));
    if (size < std::log(kLeastChange)) return;
    changes.push_back(
        {size, fmt::format("{} {} from {} to {}", what, *after > *before ? "rose" : "fell",
                           with_prefix(*before, unit).text(), with_prefix(*after, unit).text())});
  };
  const auto either_has = [&](const char* percent) {
    return std::max(figure(parent, percent), figure(step, percent)) >= 5;
  };
  const auto blocks = [](const Counters& of) { return figure(of, "blocks"); };
  if (!parent.partial && !step.partial) add("kernels", parent.kernels, step.kernels, "");
  add("DRAM traffic", parent.dram_bytes, step.dram_bytes, "B");
  add("L2 traffic", parent.l2_bytes, step.l2_bytes, "B");
  add("instructions", parent.instructions, step.instructions, "");
  add("bank conflicts", parent.bank_conflicts, step.bank_conflicts, "",
      either_has("bank_conflict_percent"));
  add("local traffic", parent.spill_bytes, step.spill_bytes, "B", either_has("local_percent"));
  add("sectors a request", parent.sectors_per_request, step.sectors_per_request, "",
      either_has("excess_sector_percent"));
  add("blocks", blocks(parent), blocks(step), "",
      std::min(figure(parent, "waves"), figure(step, "waves")) < 1);
  add("active threads a warp", figure(parent, "active_threads"), figure(step, "active_threads"),
      "");
  add("occupancy in percent", parent.occupancy_percent, step.occupancy_percent, "");
  std::ranges::stable_sort(changes, std::greater(), &Remark::size);
  std::vector<std::string> words;
  for (std::size_t i = 0; i < std::min(changes.size(), kMostChanges); ++i)
    words.push_back(changes[i].words);
  return words.empty() ? "no counter moved by a fifth" : join(words);
}

}  // namespace

std::string explain(const Counters& counters, const Counters* parent) {
  if (!counters.longest || figure(counters, "active_threads") == 0) return "";
  const double share = figure(counters, "time_percent");
  std::string text = share > 99.5 ? "it"
                                  : fmt::format("its kernel {}, {:.0f}% of the time,",
                                                counters.longest->name, share);
  text += " is bound by " + bound_of(counters);
  if (parent != nullptr && parent->longest)
    text += fmt::format("; from {}, {}", parent->variant, changes_from(*parent, counters));
  if (!counters.longest->finding.empty())
    text += "; Nsight Compute's top finding is " + counters.longest->finding;
  if (const double gain = figure(counters, "finding_percent"); gain > 0)
    text += fmt::format(", worth {:.0f}%", gain);
  return text;
}

}  // namespace ladder
