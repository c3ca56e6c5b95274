#include "problems/overlap_add/files.hpp"

#include <fmt/format.h>

#include <bit>

#include "ladder/files.hpp"

namespace overlap_add {
namespace {

using ladder::Array;

constexpr ladder::Type kType = ladder::type_of<std::complex<float>>;

/// Pairs of little-endian float32, with no header.
Array read_iq(const std::filesystem::path& file) {
  static_assert(std::endian::native == std::endian::little);
  const ladder::InputFile input(file);
  if (input.size() == 0 || input.size() % kType.bytes != 0) {
    throw ladder::InputError(
        fmt::format("{}: it has {} bytes, but raw I/Q is one or more samples of {} bytes each",
                    file.string(), input.size(), kType.bytes));
  }
  Array samples(kType, {input.size() / kType.bytes});
  input.read(0, samples.data(), input.size());
  return samples;
}

}  // namespace

Array read_taps(const std::filesystem::path& file, ladder::Parameters&) {
  const Array taps = ladder::read_npy(file, {kType});
  return taps.shape().size() == 1 ? taps.reshaped({1, 1, taps.size(), 1}) : taps;
}

Array read_samples(const std::filesystem::path& file, ladder::Parameters&) {
  const bool raw = ladder::has_extension(file, ".cf32") || ladder::has_extension(file, ".complex");
  if (!raw && !ladder::has_extension(file, ".npy")) {
    throw ladder::InputError(file.string() +
                             ": samples must be .npy, or raw I/Q as .cf32 or .complex");
  }
  const Array samples = raw ? read_iq(file) : ladder::read_npy(file, {kType});
  return samples.shape().size() == 1 ? samples.reshaped({1, samples.size(), 1}) : samples;
}

}  // namespace overlap_add
