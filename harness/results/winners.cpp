#include "results/winners.hpp"

#include <cmath>

#include "core/instance.hpp"
#include "core/registry.hpp"

namespace ladder {
namespace {

std::vector<const Row*> best_overall(const TunedVariant& variant) {
  std::map<Settings, std::vector<const Row*>> rows_by_knobs;
  std::size_t cases = 0;
  for (const SearchRecord* search : variant.searches) {
    const auto declined = [](const Attempt& attempt) {
      return attempt.ending == Ending::unsupported;
    };
    cases += std::ranges::all_of(search->attempts, declined) ? 0 : 1;
    for (const Row* row : finalists_of(*search, *variant.results)) {
      rows_by_knobs[to_settings(row->knobs)].push_back(row);
    }
  }
  std::vector<const Row*> best;
  double least = INFINITY;
  for (const auto& [knobs, rows] : rows_by_knobs) {
    double logs = 0;
    for (const Row* row : rows) logs += std::log(row->headline().median);
    if (rows.size() < cases || logs >= least) continue;
    least = logs;
    best = rows;
  }
  return best;
}

}  // namespace

std::vector<const Row*> finalists_of(const SearchRecord& search, const Results& results) {
  std::vector<const Row*> rows;
  for (const std::string& name : search.finalists) {
    const auto found = std::ranges::find(results.rows, name, &Row::name);
    if (found != results.rows.end()) rows.push_back(&*found);
  }
  return rows;
}

const SearchRecord* where_wrong(const Row& row, const TunedVariant& variant) {
  const auto is_wrong = [&](const Attempt& attempt) {
    return attempt.ending == Ending::wrong &&
           to_settings(row.knobs.with(attempt.knobs)) == to_settings(row.knobs);
  };
  for (const SearchRecord* search : variant.searches) {
    if (std::ranges::any_of(search->attempts, is_wrong)) return search;
  }
  return nullptr;
}

std::string typed_problem(const SearchRecord& search) {
  if (!search.sweep.contains(kTypeParameter)) return search.problem;
  return search.problem + sweep_suffix({{kTypeParameter, search.sweep.at(kTypeParameter)}});
}

std::vector<TunedVariant> tuned_variants(const Results& results) {
  std::vector<TunedVariant> variants;
  for (const SearchRecord& search : results.searches) {
    auto known = std::ranges::find_if(variants, [&](const TunedVariant& variant) {
      const SearchRecord& first = *variant.searches.front();
      return first.variant == search.variant && typed_problem(first) == typed_problem(search);
    });
    if (known == variants.end()) known = variants.insert(known, {&results});
    known->searches.push_back(&search);
  }
  for (TunedVariant& variant : variants) variant.overall = best_overall(variant);
  return variants;
}

}  // namespace ladder
