#pragma once

#include <filesystem>

namespace ladder {

/// The bytes that this process could still fill, swap included, within the limits of its machine
/// and of its container or batch job. It holds `allocated` bytes, not all of them touched yet.
/// /proc and /sys are looked for under `root`.
double spare_memory(double allocated, const std::filesystem::path& root = "/");

}  // namespace ladder
