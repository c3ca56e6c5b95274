#include "problems/peak/files.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ladder/files.hpp"
#include "ladder/table.hpp"

namespace peak {
namespace {

using ladder::Array;
using ladder::type_of;

/// An inverse FFT gives a real correlation as complex numbers.
Array real_part(const std::filesystem::path& file, const Array& planes) {
  constexpr double kRounding = 1e-5;
  const Array wide = planes.converted(type_of<std::complex<double>>);
  const auto values = wide.view<const std::complex<double>>();
  const std::int64_t size = planes.size() / std::max<std::int64_t>(planes.shape()[0], 1);
  Array real(type_of<double>, planes.shape());
  for (std::int64_t first = 0; first < values.size; first += size) {
    double most_real = 0, most_imaginary = 0;
    for (std::int64_t i = first; i < first + size; ++i) {
      most_real = std::fmax(most_real, std::abs(real.view<double>()[i] = values[i].real()));
      most_imaginary = std::fmax(most_imaginary, std::abs(values[i].imag()));
    }
    if (most_imaginary <= kRounding * most_real) continue;
    throw ladder::InputError(
        fmt::format("{}: plane {} is complex, with imaginary parts up to {:.3g} and real ones up "
                    "to {:.3g}; save its real part or its modulus",
                    file.string(), first / size, most_imaginary, most_real));
  }
  ladder::remark_on(file, "its real part, as the imaginary one is only rounding");
  return real;
}

}  // namespace

Array read_planes(const std::filesystem::path& file, ladder::Parameters&) {
  if (ladder::has_any_extension(file, {".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp"})) {
    throw ladder::InputError(
        file.string() +
        ": it is an image. If it is a correlation plane, convert it with numpy.save('plane.npy', "
        "imageio.v3.imread(FILE)); docs/recipes.md correlates a pair of images");
  }
  Array planes = ladder::read_npy(
      file, {type_of<std::complex<float>>, type_of<std::complex<double>>, type_of<float>});
  if (planes.shape().size() == 2)
    planes = planes.reshaped({1, planes.shape()[0], planes.shape()[1]});
  return planes.type() == type_of<float> || planes.shape().size() != 3 ? planes
                                                                       : real_part(file, planes);
}

void write_csv(const std::filesystem::path& file, const Array& peaks, const ladder::Instance&) {
  ladder::write_table(file, {"x", "y", "maximum", "flags"}, peaks.view<const float>());
}

}  // namespace peak
