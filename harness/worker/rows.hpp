// What a row says apart from its times.
#pragma once

#include "check/draw.hpp"
#include "ladder/variant.hpp"
#include "worker/job.hpp"

namespace ladder {

/// The fields that all rows of a case share.
Row case_row(const Request& request, const Instance& instance);

Row entry_row(Row row, const Variant& variant, const Entry& entry);

/// What its time is taken to be proportional to.
double cost_of(const Row& row, const VariantInfo& info);

/// Keeps the worst errors of all of a row's checks, or else those of the one that failed it.
void record_errors(const Accuracy& accuracy, Row& row);

/// "problem.variant.case". A slash would mean nesting to Nsight Compute.
std::string range_name(const Row& row);

}  // namespace ladder
