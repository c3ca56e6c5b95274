// Reads the inputs, and refuses those outside the source's domain with an InputError.
#pragma once

#include <filesystem>
#include <span>

#include "variants/teukolsky/teukolsky.hpp"

namespace teukolsky {

/// From .npy, or else from a table with a header.
ladder::Array read_orbit(const std::filesystem::path& file, ladder::Parameters& found);
/// From .npy, or else from the column `name` of a table; a lone column needs no header.
ladder::Array read_axis(const std::filesystem::path& file, const std::string& name);

std::span<Particle<double>> orbit_of(const ladder::Instance& instance);

void require_valid_constants(const ladder::Instance& instance);
void require_valid_orbit(const ladder::Instance& instance);

/// Checks everything, and sets `nr` where the call uses the whole grid.
void settle(ladder::Instance& instance);

}  // namespace teukolsky
