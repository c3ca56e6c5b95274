// What other files take from `naive` and `kernel_loop`, in which each sample adds a scaled copy of
// its filter into the output. One sample of one signal, for one channel, is a *pass*.
#pragma once

#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {

/// The launches of `naive`, which `graph` replays.
void launch_every_pass(const Args& args, Stream stream);

/// Their number, which is what the time of both goes by.
double count_passes(const Sizes& sizes);
double host_loop_cost(const ladder::Parameters& parameters);

/// The kernel of `kernel_loop`. The tests launch it on two blocks, to see it race.
__global__ void add_all_passes(Args args);

}  // namespace overlap_add
