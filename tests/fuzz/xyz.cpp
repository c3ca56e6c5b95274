// Plain and extended XYZ.
#include <cmath>

#include "fuzz.hpp"
#include "problems/fourier/atom_files.hpp"

void fuzz::test(std::string_view bytes) {
  const File file(".xyz", bytes);
  unless_refused([&] {
    const ladder::Array points = fourier::read_xyz(file.path());
    require(points.size() <= std::ssize(bytes), "the file held the atoms");
    for (const double coordinate : points.view<const double>()) {
      require(std::isfinite(coordinate), "coordinates are finite");
    }
  });
}
