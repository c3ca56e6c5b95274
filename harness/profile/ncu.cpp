#include "profile/ncu.hpp"

#include <fmt/format.h>

#include "core/kernel_name.hpp"
#include "core/self.hpp"
#include "core/text.hpp"
#include "profile/ncu_counters.hpp"
#include "worker/rows.hpp"

namespace ladder {
namespace {

using Kernels = std::vector<ProfiledKernel>;

/// Nsight Compute counts launches by a kernel's bare name, without its template arguments.
bool launches(const Row& traced, const Activity& shape) {
  return std::ranges::any_of(traced.kernels,
                             [name = short_name(shape.name)](const Activity& other) {
                               return short_name(other.name) == name;
                             });
}

/// Those that it would tell apart.
std::int64_t distinct_shapes(const Row& traced) {
  std::set<std::tuple<std::string, std::int64_t, int>> shapes;
  for (const Activity& shape : traced.kernels)
    shapes.emplace(short_name(shape.name), shape.blocks, shape.threads);
  return std::ssize(shapes);
}

bool has_shape(const ProfiledKernel& kernel, const Activity& shape) {
  const auto is = [&](const char* name, std::int64_t value) {
    return kernel.metrics.contains(name) && kernel.metrics.at(name) == static_cast<double>(value);
  };
  return kernel.symbol == shape.name && is("launch__grid_size", shape.blocks) &&
         is("launch__block_size", shape.threads);
}

/// One variant's kernels among a batch's, each weighted by its repeats. `whole` says if none is
/// missing.
Kernels weighted(const Kernels& all, const Row& traced, bool& whole) {
  Kernels own;
  for (const Activity& shape : traced.kernels) {
    const auto matches = [&](const ProfiledKernel& kernel) { return has_shape(kernel, shape); };
    const auto found = static_cast<double>(std::ranges::count_if(all, matches));
    whole = whole && found > 0;
    for (const ProfiledKernel& kernel : all) {
      if (matches(kernel))
        own.emplace_back(kernel).weight = static_cast<double>(shape.count) / found;
    }
  }
  return own;
}

class Batch {
 public:
  Batch(const NcuOptions& options, Job job, const std::vector<std::string>& collection,
        bool by_shape)
      : options_(options),
        job_(std::move(job)),
        by_shape_(by_shape),
        report_(options.folder,
                report_name(job_.requests.front(), job_.entries.front()) + ".all.ncu-rep") {
    std::vector<std::string> wrapper = {options.program,       "--nvtx",
                                        "--clock-control",     "none",
                                        "--cache-control",     job_.cold ? "all" : "none",
                                        "--force-overwrite",   "--export",
                                        report_.escaped_path()};
    for (const Entry& entry : job_.entries)
      wrapper.insert(wrapper.end(), {"--nvtx-include", "ladder@" + range_of(entry) + "/"});
    // One kernel more than is wanted shows whether there were more.
    wrapper.insert(wrapper.end(),
                   {"--filter-mode", by_shape ? "per-launch-config" : "global", "--launch-count",
                    std::to_string(by_shape ? 1 : options.most_kernels + 1)});
    outcome_ = run_under(followed_by(wrapper, collection), job_);
    if (!exists(report_.path())) return;
    const auto page = [&](const char* name) {
      return output_of({options.program, "--import", report_.path(), "--csv", "--page", name,
                        "--print-units", "base", "--print-kernel-base", "mangled"});
    };
    kernels_ = read_ncu_kernels(page("raw"), page("details"));
  }

  Profile profile_of(std::size_t place, const Row& traced) const {
    const Entry& entry = job_.entries[place];
    const Row& row = outcome_.rows.front().at(place);
    if (row.status != Status::ok) return {row};
    bool whole = by_shape_ || std::ssize(kernels_) <= options_.most_kernels;
    Kernels own = by_shape_ ? weighted(kernels_, traced, whole) : kernels_;
    if (!by_shape_ && !whole) own.resize(options_.most_kernels);
    if (own.empty()) {
      refuse_empty(range_of(entry),
                   "no kernel ran in its NVTX range. Launch kernels from the thread that Ladder "
                   "calls, or use --tool nsys, which also sees copies and other threads",
                   outcome_.wrapper_output);
    }
    require_metrics(own.front());
    Counters counters{.problem = row.problem,
                      .case_name = row.case_name,
                      .variant = row.variant,
                      .parent = row.parent,
                      .digest = row.digest,
                      .code = row.code,
                      .knobs = row.knobs,
                      .sweep = row.sweep,
                      .note = row.note,
                      .partial = !whole,
                      .minimum_bytes = row.bytes_read + row.bytes_written};
    add_counters(own, options_.users_metrics, counters);
    return {row, own_report(entry, own), fmt::format("kernels: {}", counters.kernels), counters};
  }

 private:
  std::string range_of(const Entry& entry) const {
    const Request& request = job_.requests.front();
    return range_name(
        {.problem = request.problem, .case_name = request.case_name, .variant = entry.variant});
  }

  void require_metrics(const ProfiledKernel& kernel) const {
    for (const std::string& asked : options_.users_metrics) {
      const auto next = kernel.metrics.lower_bound(asked + ".");
      if (kernel.metrics.contains(asked) ||
          (next != kernel.metrics.end() && next->first.starts_with(asked + ".")))
        continue;
      throw InputError("this card has no numeric metric '" + asked +
                       "'; `ncu --query-metrics` lists them");
    }
  }

  std::filesystem::path own_report(const Entry& entry, const Kernels& own) const {
    const PendingReport report(options_.folder,
                               report_name(job_.requests.front(), entry) + ".ncu-rep");
    if (job_.entries.size() == 1) {
      std::filesystem::rename(report_.path(), report.path());
      return report.keep();
    }
    std::vector<std::string> symbols;
    for (const ProfiledKernel& kernel : own) symbols.push_back(kernel.symbol);
    output_of({options_.program, "--import", report_.path(), "--export", report.escaped_path(),
               "--kernel-name-base", "mangled", "--kernel-name",
               "regex:^(" + join(symbols, "|") + ")$"});
    return report.keep();
  }

  const NcuOptions& options_;
  Job job_;
  bool by_shape_;
  PendingReport report_;
  Outcome outcome_;
  Kernels kernels_;
};

}  // namespace

std::vector<NcuBatch> plan_batches(const std::vector<Row>& traced, std::int64_t most_kernels) {
  std::vector<NcuBatch> batches;
  for (std::size_t i = 0; i < traced.size(); ++i) {
    const Row& row = traced[i];
    if (row.status != Status::ok) continue;
    // A repeat may have other arguments, so it is passed over only in a launch too long to profile
    // whole.
    const std::int64_t shapes = std::ssize(row.kernels), all = row.launches.value_or(0);
    const bool by_shape = 0 < shapes && shapes <= most_kernels && shapes == distinct_shapes(row) &&
                          (all == shapes || all > most_kernels);
    // A name tells a batch's kernels apart, so no two of its variants may share one.
    const auto has_room = [&](const NcuBatch& batch) {
      return by_shape && batch.by_shape &&
             std::ranges::none_of(batch.entries, [&](std::size_t other) {
               return std::ranges::any_of(row.kernels, [&](const Activity& shape) {
                 return launches(traced[other], shape);
               });
             });
    };
    const auto batch = std::ranges::find_if(batches, has_room);
    (batch == batches.end() ? batches.emplace_back(NcuBatch{{}, by_shape}) : *batch)
        .entries.push_back(i);
  }
  return batches;
}

void profile_with_ncu(const NcuOptions& options, const Job& job, const std::vector<Row>& traced,
                      const std::function<void(const Entry&, const Profile&)>& done) {
  const std::vector<std::string> collection = ncu_collection_options(
      output_of({options.program, "--query-metrics", "--devices", "0"}), options.users_metrics);
  for (std::size_t i = 0; i < traced.size(); ++i) {
    if (traced[i].status != Status::ok) done(job.entries[i], {traced[i]});
  }
  for (const auto& [entries, by_shape] : plan_batches(traced, options.most_kernels)) {
    Job part = job;
    part.entries.clear();
    for (const std::size_t entry : entries) part.entries.push_back(job.entries[entry]);
    const Batch batch(options, part, collection, by_shape);
    for (std::size_t i = 0; i < entries.size(); ++i)
      done(part.entries[i], batch.profile_of(i, traced[entries[i]]));
  }
}

}  // namespace ladder
