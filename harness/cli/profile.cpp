#include <fmt/format.h>

#include <iostream>

#include "cli/progress.hpp"
#include "cli/selection.hpp"
#include "core/registry.hpp"
#include "io/whole_file.hpp"
#include "profile/compiled_code.hpp"
#include "profile/ncu.hpp"
#include "profile/nsys.hpp"
#include "report/formats.hpp"
#include "results/results_file.hpp"

namespace ladder {
namespace {

/// The points of one case, with its GPU variants.
Selection select_for_profile(const Options& options) {
  const std::vector<Selection> selections = select(options);
  // Of a problem's types, it is the first unless another is set.
  Selection selection = selections.front();
  if (selection.problem->name != selections.back().problem->name)
    throw InputError("name one problem");
  const std::string first = selection.points.front().request.case_name;
  const auto others = std::erase_if(
      selection.points, [&](const Point& point) { return point.request.case_name != first; });
  if (others > 0 && !(options.cases.empty() && options.inputs.empty()))
    throw InputError("name one case");
  std::erase_if(selection.entries, [&](const Entry& entry) {
    return find_variant(*selection.problem, entry.variant).info.place == Place::cpu;
  });
  if (selection.entries.empty())
    throw InputError("only GPU variants can be profiled, and none is selected");
  return selection;
}

/// A case's file of counters, to which each `profile` adds.
class CountersFile {
 public:
  CountersFile(std::filesystem::path file, const Context& context)
      : file_(std::move(file)), new_{context} {
    if (!exists(file_)) return;
    const Results earlier = read_results(file_);
    if (earlier.context.gpu != context.gpu || earlier.context.cache != context.cache ||
        earlier.context.compiler != context.compiler || earlier.context.flags != context.flags)
      throw InputError(
          file_.string() +
          " is from another card, cache mode, compiler or flags; name another folder with --out");
    earlier_ = earlier.counters;
  }

  void add(const Counters& counters) {
    std::erase_if(earlier_, [&](const Counters& old) {
      return old.variant == counters.variant && old.digest == counters.digest &&
             to_settings(old.knobs) == to_settings(counters.knobs);
    });
    new_.counters.push_back(counters);
    Results all = new_;
    all.counters.insert(all.counters.begin(), earlier_.begin(), earlier_.end());
    write_results(file_, all);
  }

  /// Of the new ones, in the order of the ladder.
  void print(const std::vector<Entry>& entries) {
    if (new_.counters.empty()) return;
    std::ranges::stable_sort(new_.counters, {}, [&](const Counters& counters) {
      return std::ranges::find(entries, counters.variant, &Entry::variant);
    });
    std::cout << "counters: " << file_.string() << "\n\n"
              << make_report({{file_, new_}}, {.layout = "counters"});
  }

 private:
  std::filesystem::path file_;
  Results new_;
  std::vector<Counters> earlier_;
};

}  // namespace

int profile_command(const Options& options) {
  const Selection selection = select_for_profile(options);
  if (!options.metrics.empty() && options.tool != "ncu")
    throw InputError("--metric is for --tool ncu");
  const std::string tool = find_tool(options.tool == "sass" ? "cuobjdump" : options.tool);
  if (options.tool == "sass") {
    std::cout << as_text({{compiled_code_table(tool, *selection.problem,
                                               selection.entries_at(selection.points.front()))}});
    return kExitFine;
  }
  Context context = describe_machine();
  if (!context.gpu)
    throw InputError("profiling needs a GPU, and this machine has none; --tool sass needs none");
  context.seed = options.seed;
  context.cache = options.cache;
  const std::filesystem::path folder = options.out.empty() ? "profiles" : options.out;
  make_folder(folder);
  const Request& first = selection.points.front().request;
  std::optional<CountersFile> counters;
  if (options.tool == "ncu")
    counters.emplace(folder / fmt::format("{}.{}.counters.json", first.problem, first.case_name),
                     context);

  bool failed = false;
  Progress progress;
  double finished = 0;
  const auto done = [&](const Entry& entry, const Profile& profile) {
    progress.clear();
    failed = failed || profile.row.broken();
    std::cout << entry.label() << ": "
              << (profile.row.status == Status::ok
                      ? fmt::format("{} ({})", profile.report.string(), profile.content)
                      : to_string(profile.row.status) + ", " + profile.row.reason)
              << std::endl;
    if (counters && profile.counters) counters->add(*profile.counters);
    progress.show(
        ++finished / static_cast<double>(selection.entries.size() * selection.points.size()),
        first.problem);
  };
  for (const Point& point : selection.points) {
    Job job{.task = Task::trace,
            .requests = {point.request},
            .entries = selection.entries_at(point),
            .swept_parameters = point.swept_parameters,
            .cold = options.cache == "cold"};
    const std::vector<Row> traced = counters ? supervise(job).rows.front() : std::vector<Row>();
    job.task = Task::profile;
    if (counters) {
      profile_with_ncu({tool, folder, options.most_kernels, options.metrics}, job, traced, done);
      continue;
    }
    for (const Entry& entry : selection.entries_at(point)) {
      job.entries = {entry};
      done(entry, profile_with_nsys(tool, job, folder));
    }
  }
  progress.clear();
  if (counters) counters->print(selection.entries);
  return failed ? kExitFailed : kExitFine;
}

}  // namespace ladder
