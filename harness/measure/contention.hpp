#pragma once

namespace ladder {

/// The microseconds that this process's threads have spent ready to run but without a core.
double microseconds_kept_waiting();

}  // namespace ladder
