// The results file, and the reports that trust what its reader let through.
#include "fuzz.hpp"
#include "report/comparison.hpp"
#include "report/report.hpp"
#include "results/results_file.hpp"

void fuzz::test(std::string_view bytes) {
  using namespace ladder;
  const File file(".json", bytes);
  unless_refused([&] {
    const Source source{"run.json", read_results(file.path())};
    for (const std::string& layout : kLayouts) {
      unless_refused([&] { make_report({source}, {.format = "latex", .layout = layout}); });
    }
    for (const std::string& format : kFormats) {
      unless_refused([&] { make_report({source}, {.format = format}); });
    }
    compare_runs(source, source, {});
  });
}
