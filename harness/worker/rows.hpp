// Rows before anything is known of their checks and times.
#pragma once

#include "ladder/variant.hpp"
#include "worker/job.hpp"

namespace ladder {

/// The fields that all rows of a case share.
Row case_row(const Request& request, const Instance& instance);

Row entry_row(Row row, const VariantInfo& info, const Entry& entry);

/// "problem.variant.case". A slash would mean nesting to Nsight Compute.
std::string range_name(const Row& row);

}  // namespace ladder
