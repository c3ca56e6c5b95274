// What a step's kernels compiled to, beside its parent's. It needs no GPU.
#pragma once

#include "report/table.hpp"
#include "worker/job.hpp"

namespace ladder {

/// A row for each kernel of each entry, with its change from the parent's.
Table compiled_code_table(const std::string& cuobjdump, const Problem& problem,
                          const std::vector<Entry>& entries);

}  // namespace ladder
