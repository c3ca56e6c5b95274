// Times a chooser's methods against one another, for fit.hpp.
#pragma once

#include "tune/fit.hpp"
#include "worker/job.hpp"

namespace ladder {

/// The card that a results file was written on, with the built-in costs.
Card card_of(const Context& context);

/// Checks every method on the job's first request. Throws if one is wrong, lest the fit favour it.
void require_right_methods(Job job, const Card& card);

/// For each of the job's requests, a search over the methods that may come near the fastest.
std::vector<SearchRecord> time_methods(const Job& job, const Card& card,
                                       const std::function<void(std::size_t request)>& show);

/// What a refit, run or survey timed of this problem, among the methods that the chooser still has.
std::vector<Race> races_of(const Problem& problem, const Variant& chooser, const Results& results,
                           const Card& card);

}  // namespace ladder
