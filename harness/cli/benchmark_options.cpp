#include "cli/benchmark_options.hpp"

#include <unistd.h>

#include <cstdlib>
#include <regex>

namespace ladder {

void ignore_benchmark_environment() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("BENCHMARK_")) names.emplace_back(text.substr(0, text.find('=')));
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

std::string row_name(const Point& point, const Entry& entry) {
  return point.request.problem + "/" + entry.variant + "/" + point.request.case_name +
         sweep_suffix(point.swept_parameters.with(entry.swept_knobs));
}

void apply_benchmark_filter(std::string filter, std::vector<Selection>& selections) {
  if (filter.empty() || filter == "all") return;
  const std::string option = "--benchmark_filter=" + filter;
  const bool negated = filter.starts_with('-');
  if (negated) filter.erase(0, 1);
  std::regex pattern;
  try {
    pattern = std::regex(filter, std::regex::extended);
  } catch (const std::regex_error& error) {
    throw InputError(option + " is no regular expression: " + error.what());
  }
  for (Selection& selection : selections) {
    for (Point& point : selection.points) {
      for (const Entry& entry : selection.entries) {
        if (std::regex_search(row_name(point, entry), pattern) == negated) {
          point.left_out.insert(entry.label());
        }
      }
    }
    std::erase_if(selection.points,
                  [&](const Point& point) { return selection.entries_at(point).empty(); });
  }
  std::erase_if(selections, [](const Selection& selection) { return selection.points.empty(); });
  if (selections.empty()) {
    throw InputError(option + " leaves no row; --benchmark_list_tests shows their names");
  }
}

Effort effort_of(const Options& options) {
  Effort effort{.rounds = options.repetitions, .sustained_seconds = options.sustained_seconds};
  std::string least = options.min_time;
  if (least.empty()) return effort;
  const char unit = least.back();
  if (unit == 's' || unit == 'x') least.pop_back();
  const Parameter seconds{.name = "benchmark_min_time", .value = 0.0, .minimum = 0, .maximum = 1e3};
  const Parameter launches{.name = seconds.name, .value = 0, .minimum = 0, .maximum = 1e8};
  if (unit == 'x') {
    effort.least_launches = std::get<std::int64_t>(launches.parse(least));
  } else {
    effort.least_seconds = std::get<double>(seconds.parse(least));
  }
  return effort;
}

}  // namespace ladder
