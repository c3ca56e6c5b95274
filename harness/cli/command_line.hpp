#pragma once

namespace ladder {

/// Returns the exit status.
int run_command_line(int argc, char** argv);

}  // namespace ladder
