// The files of `y`, `z` and `x`.
#pragma once

#include <filesystem>

#include "ladder/ladder.hpp"

namespace overlap_add {

/// A .npy file of real or complex taps, or a column of real ones; one dimension means [1, 1, E, 1].
ladder::Array read_taps(const std::filesystem::path& file, ladder::Parameters& found);

/// A .npy file or a raw I/Q recording (.cf32, .cfile, .complex); one dimension means [1, R, 1].
ladder::Array read_samples(const std::filesystem::path& file, ladder::Parameters& found);

/// One channel, as raw I/Q.
void write_iq(const std::filesystem::path& file, const ladder::Array& x, const ladder::Instance&);

}  // namespace overlap_add
