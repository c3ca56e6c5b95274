#include "profile/ncu.hpp"

#include <fmt/format.h>

#include <deque>
#include <span>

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

/// Whether `kernels` has all those that were traced for `row`.
bool is_launch_of(const Row& row, std::span<const ProfiledKernel> kernels) {
  return std::ranges::all_of(row.kernels, [&](const Activity& shape) {
    return std::ranges::count(kernels, shape.name, &ProfiledKernel::symbol) >= shape.count;
  });
}

class Batch {
 public:
  /// `traced` has a row for each of the job's entries.
  Batch(const NcuOptions& options, Job job, std::vector<Row> traced,
        const std::vector<std::string>& collection, bool by_shape)
      : options_(options),
        job_(std::move(job)),
        traced_(std::move(traced)),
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
    const std::int64_t wanted = is_alone() ? options.most_kernels : first_of(traced_.size());
    wrapper.insert(wrapper.end(), {"--filter-mode", by_shape ? "per-launch-config" : "global",
                                   "--launch-count", std::to_string(by_shape ? 1 : wanted + 1)});
    // The profiler slows even the kernels that it passes over, and this many warm themselves up.
    constexpr std::int64_t kOwnWarmUp = 10'000;
    job_.warms_up = first_of(traced_.size()) < kOwnWarmUp;
    outcome_ = run_under(followed_by(wrapper, collection), job_);
    if (!exists(report_.path())) return;
    const auto page = [&](const char* name) {
      return from_report(
          {"--csv", "--page", name, "--print-units", "base", "--print-kernel-base", "mangled"});
    };
    const std::vector<std::string> pages = outputs_of({page("raw"), page("details")});
    kernels_ = read_ncu_kernels(pages[0], pages[1]);
  }

  /// False if the entries were to be told apart by their order, and did not launch as traced.
  bool is_attributable() const {
    if (by_shape_ || is_alone()) return true;
    if (std::ssize(kernels_) != first_of(traced_.size())) return false;
    for (std::size_t place = 0; place < traced_.size(); ++place) {
      if (!is_launch_of(traced_[place], in_turn(place))) return false;
    }
    return true;
  }

  /// Cuts the report into one for each entry.
  std::vector<Profile> profiles() const {
    std::vector<Profile> all;
    std::deque<PendingReport> reports;
    std::vector<std::vector<std::string>> exports;
    for (std::size_t place = 0; place < traced_.size(); ++place) {
      const PendingReport& report = reports.emplace_back(
          options_.folder, report_name(job_.requests.front(), job_.entries[place]) + ".ncu-rep");
      if (!all.emplace_back(profile_of(place)).counters) continue;
      exports.push_back(
          followed_by(from_report({"--export", report.escaped_path()}), filter_for(place)));
    }
    outputs_of(exports);
    for (std::size_t place = 0; place < all.size(); ++place) {
      if (all[place].counters) all[place].report = reports[place].keep();
    }
    return all;
  }

 private:
  bool is_alone() const { return traced_.size() == 1; }

  /// How many kernels the entries before `place` launch.
  std::int64_t first_of(std::size_t place) const {
    std::int64_t count = 0;
    for (std::size_t i = 0; i < place; ++i) count += traced_[i].launches.value_or(0);
    return count;
  }

  std::span<const ProfiledKernel> in_turn(std::size_t place) const {
    if (is_alone())
      return {kernels_.data(), std::min<std::size_t>(kernels_.size(), options_.most_kernels)};
    return {kernels_.begin() + first_of(place), kernels_.begin() + first_of(place + 1)};
  }

  std::vector<std::string> from_report(const std::vector<std::string>& options) const {
    return followed_by({options_.program, "--import", report_.path()}, options);
  }

  std::vector<std::string> filter_for(std::size_t place) const {
    if (!by_shape_) {
      return {"--launch-skip", std::to_string(first_of(place)), "--launch-count",
              std::to_string(in_turn(place).size())};
    }
    std::vector<std::string> symbols;
    for (const Activity& shape : traced_[place].kernels) symbols.push_back(shape.name);
    return {"--kernel-name-base", "mangled", "--kernel-name",
            "regex:^(" + join(symbols, "|") + ")$"};
  }

  Profile profile_of(std::size_t place) const {
    const Row& row = outcome_.rows.front().at(place);
    if (row.status != Status::ok) return {row};
    bool whole = by_shape_ || !is_alone() || std::ssize(kernels_) <= options_.most_kernels;
    const Kernels own = by_shape_ ? weighted(kernels_, traced_[place], whole)
                                  : Kernels(in_turn(place).begin(), in_turn(place).end());
    if (own.empty()) {
      refuse_empty(range_of(job_.entries[place]),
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
    return {row, {}, fmt::format("kernels: {}", counters.kernels), counters};
  }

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

  const NcuOptions& options_;
  Job job_;
  std::vector<Row> traced_;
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
    const auto is_short = [&](const Row& some) {
      return 0 < some.launches && some.launches <= most_kernels;
    };
    // A repeat may have other arguments, so it is passed over only in a launch too long to profile
    // whole.
    const std::int64_t shapes = std::ssize(row.kernels);
    const bool by_shape =
        !is_short(row) && 0 < shapes && shapes <= most_kernels && shapes == distinct_shapes(row);
    const auto has_room = [&](const NcuBatch& batch) {
      if (!by_shape) return is_short(row) && is_short(traced[batch.entries.front()]);
      // A name tells such a batch's kernels apart, so no two of its variants may share one.
      return batch.by_shape && std::ranges::none_of(batch.entries, [&](std::size_t other) {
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
  std::vector<NcuBatch> batches = plan_batches(traced, options.most_kernels);
  for (std::size_t next = 0; next < batches.size(); ++next) {
    const NcuBatch planned = batches[next];
    Job part = job;
    part.entries.clear();
    std::vector<Row> rows;
    for (const std::size_t entry : planned.entries) {
      part.entries.push_back(job.entries[entry]);
      rows.push_back(traced[entry]);
    }
    const Batch batch(options, part, rows, collection, planned.by_shape);
    if (!batch.is_attributable()) {
      for (const std::size_t entry : planned.entries) batches.push_back({{entry}, false});
      continue;
    }
    const std::vector<Profile> profiles = batch.profiles();
    for (std::size_t i = 0; i < profiles.size(); ++i) done(part.entries[i], profiles[i]);
  }
}

}  // namespace ladder
