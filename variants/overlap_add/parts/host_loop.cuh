// The launches of `naive`, which `graph` replays.
#pragma once

#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {

void launch_every_pass(const Args& args, Stream stream);

/// Its time goes by the number of launches.
double host_loop_cost(const ladder::Parameters& parameters);

}  // namespace overlap_add
