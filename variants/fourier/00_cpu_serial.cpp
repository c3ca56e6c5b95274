// The direct sum on one core. Along a row of k an atom's term turns by a fixed angle, so a complex
// product stands in for each sine and cosine.
#include <algorithm>
#include <vector>

#include "problems/fourier/fourier.hpp"

namespace fourier {
namespace {

void launch(const Args& args, Stream) {
  const int width = args.grid[0];
  std::vector<Complex<double>> row(width);
  for (std::int64_t first = 0; first < volume(args.grid); first += width) {
    const Index k = unflatten(first, args.grid);
    std::ranges::fill(row, Complex<double>{});
    for (std::int64_t atom = 0; atom < args.atoms; ++atom) {
      const Complex<double> rotation = phasor<double>(args.phases(atom).step[0]);
      Complex<double> term = args.term<double>(atom, k);
      for (Complex<double>& sum : row) {
        sum += term;
        term = term * rotation;
      }
    }
    std::ranges::transform(row, args.sums + first, &Complex<double>::as<float>);
  }
}

const AddVariant variant({.name = "cpu_serial",
                          .change = "the direct sum on one core",
                          .place = ladder::Place::cpu,
                          .cost = count_terms},
                         launch);

}  // namespace
}  // namespace fourier
