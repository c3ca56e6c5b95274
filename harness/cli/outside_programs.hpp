#pragma once

#include "cli/commands.hpp"

namespace ladder {

/// `ladder check --output`: judges files that another program made from `ladder inputs`.
int check_outside_output(const Options& options);

}  // namespace ladder
