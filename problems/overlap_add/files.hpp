// The readers of `y` and `z`.
#pragma once

#include <filesystem>

#include "ladder/ladder.hpp"

namespace overlap_add {

/// A .npy file of real or complex taps; one dimension means [1, 1, E, 1].
ladder::Array read_taps(const std::filesystem::path& file, ladder::Parameters& found);

/// A .npy file or a raw I/Q recording (.cf32, .complex); one dimension means [1, R, 1].
ladder::Array read_samples(const std::filesystem::path& file, ladder::Parameters& found);

}  // namespace overlap_add
