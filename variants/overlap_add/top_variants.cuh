// The variants that `best` picks from.
#pragma once

#include "variants/overlap_add/overlap_add.hpp"

namespace overlap_add {

/// Gives each frame of a group `warps` warps; 0 picks by the number of delays.
Launcher warp_reduction(const Args& shapes, int warps = 0);

Launcher fused_fft(const Args& shapes);

/// Needs the rows of a tile to fit one batch of transforms.
Launcher kept_spectra(const Args& shapes, const ladder::Card& card);

Launcher shared_spectra(const Args& shapes);

/// Needs a card that can hold the filters.
Launcher resident_filters(const Args& shapes, const ladder::Card& card);
bool can_hold_filters(const ladder::Card& card);

}  // namespace overlap_add
