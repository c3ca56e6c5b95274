#include <fmt/format.h>

#include <iostream>

#include "cli/progress.hpp"
#include "cli/selection.hpp"
#include "core/registry.hpp"
#include "io/whole_file.hpp"
#include "profile/profilers.hpp"
#include "results/results_file.hpp"
#include "worker/supervisor.hpp"

namespace ladder {

int profile_command(const Options& options) {
  Selection selection = select_one_case(options);
  const Request& request = selection.points.front().request;
  std::erase_if(selection.entries, [&](const Entry& entry) {
    return find_variant(*selection.problem, entry.variant).info.place == Place::cpu;
  });
  if (selection.entries.empty())
    throw InputError("Nsight profiles GPU variants, and none is selected");
  const std::string profiler = find_profiler(options.tool);
  Results results{describe_machine()};
  if (!results.context.gpu) throw InputError("profiling needs a GPU, and this machine has none");
  results.context.seed = options.seed;
  results.context.cache = options.cache;
  const std::filesystem::path folder = options.out.empty() ? "profiles" : options.out;
  make_folder(folder);
  const auto counters_file =
      folder / fmt::format("{}.{}.counters.json", request.problem, request.case_name);

  bool failed = false;
  Progress progress;
  for (std::size_t i = 0; i < selection.entries.size(); ++i) {
    const Entry& entry = selection.entries[i];
    progress.show(static_cast<double>(i) / static_cast<double>(selection.entries.size()),
                  entry.variant);
    const Job job{.task = Task::profile,
                  .requests = {request},
                  .entries = {entry},
                  .cold = options.cache == "cold"};
    const Profile profile = options.tool == "ncu"
                                ? profile_with_ncu(profiler, job, folder, options.most_kernels)
                                : profile_with_nsys(profiler, job, folder);
    progress.clear();
    failed = failed || profile.row.broken();
    const std::string outcome =
        profile.row.status == Status::ok
            ? fmt::format("{} ({})", profile.report.string(), profile.content)
            : to_string(profile.row.status) + ", " + profile.row.reason;
    std::cout << entry.variant << ": " << outcome << std::endl;
    if (!profile.counters) continue;
    results.counters.push_back(*profile.counters);
    write_results(counters_file, results);
  }
  if (!results.counters.empty()) {
    std::cout << "counters: " << counters_file.string() << "\n\n"
              << make_report({{counters_file, results}}, {.layout = "counters"});
  }
  return failed ? kExitFailed : kExitFine;
}

}  // namespace ladder
