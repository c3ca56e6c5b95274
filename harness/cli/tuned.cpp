#include "cli/tuned.hpp"

#include <fmt/format.h>

#include "core/registry.hpp"
#include "results/results_file.hpp"
#include "results/winners.hpp"

namespace ladder {
namespace {

/// Whether the variant is among those selected.
bool apply_to(Selection& selection, const TunedVariant& variant) {
  const std::string& name = variant.searches.front()->variant;
  if (typed_problem(*variant.searches.front()) != typed_name(*selection.problem) ||
      std::ranges::count(selection.entries, name, &Entry::variant) == 0) {
    return false;
  }
  const auto adopt = [&](const Row& winner, std::map<std::string, Settings>& tuned) {
    const Settings knobs = to_settings(winner.knobs);
    with_settings(find_variant(*selection.problem, name).info.knobs, knobs);
    if (!tuned.emplace(name, knobs).second)
      throw InputError("an earlier file has winners for '" + name +
                       "' too; `tune --from` merges files");
  };
  if (!variant.overall.empty()) adopt(*variant.overall.front(), selection.tuned);
  for (const SearchRecord* search : variant.searches) {
    for (Point& point : selection.points) {
      if (search->case_name == point.request.case_name &&
          to_settings(search->settings) == point.request.settings && !search->finalists.empty()) {
        adopt(*finalists_of(*search, *variant.results).front(), point.tuned);
      }
    }
  }
  return true;
}

}  // namespace

void apply_winners(const std::vector<std::string>& files, std::vector<Selection>& selections) {
  for (const std::string& file : files) {
    const Results results = read_results(file);
    try {
      if (!results.context.tuning) throw InputError("it was not written by `tune`");
      bool is_used = results.searches.empty();
      for (const TunedVariant& variant : tuned_variants(results)) {
        for (Selection& selection : selections) is_used = apply_to(selection, variant) || is_used;
      }
      if (!is_used) throw InputError("it tunes none of the selected variants");
    } catch (const InputError& error) {
      throw InputError(fmt::format("--tuned {}: {}", file, error.what()));
    }
  }
}

}  // namespace ladder
