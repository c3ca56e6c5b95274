#include "problems/overlap_add/files.hpp"

#include <fmt/format.h>

#include <bit>

#include "ladder/files.hpp"
#include "ladder/table.hpp"

namespace overlap_add {
namespace {

using ladder::Array;
using ladder::has_any_extension;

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
  if (has_any_extension(file, {".txt", ".csv", ".tsv"})) {
    auto table = ladder::read_table(file, {{.name = "y"}}, ladder::TableHeader::optional);
    return Array::from(std::move(table.numbers), {1, 1, table.rows(), 1});
  }
  const Array taps = ladder::read_npy(file, {kType});
  return taps.shape().size() == 1 ? taps.reshaped({1, 1, taps.size(), 1}) : taps;
}

Array read_samples(const std::filesystem::path& file, ladder::Parameters&) {
  const bool raw = has_any_extension(file, {".cf32", ".cfile", ".complex"});
  if (!raw && !ladder::has_extension(file, ".npy")) {
    const char* const advice =
        has_any_extension(file, {".sigmf", ".sigmf-data", ".sigmf-meta"})
            ? "it is SigMF; convert it with numpy.save('z.npy', "
              "sigmf.fromfile(FILE).read_samples())"
        : has_any_extension(file, {".cs16", ".ci16", ".sc16"})
            ? "it is I/Q in 16-bit integers; convert it with numpy.fromfile(FILE, "
              "'<i2').astype('f4').tofile('z.cf32')"
            : "samples must be .npy, or raw I/Q as .cf32, .cfile or .complex";
    throw ladder::InputError(file.string() + ": " + advice);
  }
  const Array samples = raw ? read_iq(file) : ladder::read_npy(file, {kType});
  return samples.shape().size() == 1 ? samples.reshaped({1, samples.size(), 1}) : samples;
}

void write_iq(const std::filesystem::path& file, const Array& x, const ladder::Instance&) {
  if (x.shape()[0] != 1) {
    throw ladder::InputError(
        fmt::format("raw I/Q holds one channel, and x has {}; write .npy", x.shape()[0]));
  }
  ladder::write_stream(file, [&](std::ostream& out) {
    out << std::string_view(reinterpret_cast<const char*>(x.data()), x.bytes());
  });
}

}  // namespace overlap_add
