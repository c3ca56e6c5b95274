// The variants that `best` picks from.
#pragma once

#include <string>
#include <vector>

#include "variants/overlap_add/parts/cost_model.hpp"

namespace overlap_add {

/// Gives each frame of a group `warps` warps; 0 picks by the number of delays.
Launcher warp_reduction(const Args& shapes, int warps = 0);

Launcher fused_fft(const Args& shapes);

/// Needs the rows of a tile to fit one batch of transforms.
Launcher kept_spectra(const Args& shapes, const ladder::Card& card);

Launcher shared_spectra(const Args& shapes);

/// Needs a card that can hold the filters.
Launcher resident_filters(const Args& shapes, const ladder::Card& card);

/// Takes one of rank_tilings.
Launcher fitted_tile(const Args& shapes, const Tiling& tiling);

/// Takes one of rank_long_plans.
Launcher long_segments(const Args& shapes, const ladder::Card& card, const LongPlan& plan);

/// For VariantInfo::sources: adds the files that the variants with segments of 256 points all run.
inline std::vector<std::string> with_fused_fft(std::vector<std::string> files) {
  files.insert(files.end(),
               {"parts/bank.cuh", "parts/device.cuh", "parts/fft/block.cuh", "parts/fft/points.cuh",
                "parts/fft/segments.hpp", "parts/fft/spectra.cu", "parts/fft/spectra.cuh",
                "parts/fft/transform.hpp"});
  return files;
}

/// A setting that is left to the cost model unless the user holds it fixed.
inline ladder::Parameter free_knob(const char* name, const std::string& help,
                                   std::vector<ladder::Value> values) {
  return {.name = name,
          .value = 0,
          .help = help + "; 0 picks by shape",
          .minimum = 0,
          .values = std::move(values)};
}
inline bool allows(const ladder::Setup& setup, const char* knob, int value) {
  return setup.knobs.integer(knob) == 0 || setup.knobs.integer(knob) == value;
}

}  // namespace overlap_add
