// The arguments that every teukolsky variant gets.
#pragma once

#include <cstdint>

#include "ladder/complex.hpp"
#include "ladder/ladder.hpp"
#include "reference/teukolsky_coefficients.hpp"

namespace teukolsky {

using ladder::Complex;
using ladder::Stream;
using reference::teukolsky::Constants;
using reference::teukolsky::Particle;
using Value = Complex<double>;

inline constexpr int kOrbitColumns = sizeof(Particle<double>) / sizeof(double);

inline Constants<double> constants_of(const ladder::Parameters& p) {
  return {p.real("M"), p.real("a"),  p.real("nmu"), static_cast<double>(p.integer("mm")),
          p.real("E"), p.real("lz"), p.real("wr"),  p.real("wt")};
}

struct Args {
  static constexpr auto problem = "teukolsky";

  Constants<double> constants;
  const Particle<double>* orbit;
  /// The whole radial grid, of which a call uses `nr` radii.
  ladder::View<const double> r;
  const double* th;
  /// Empty if the call uses the whole grid.
  ladder::View<const std::int64_t> first;
  Value* source;
  std::int64_t steps;
  std::int64_t nth;
  std::int64_t nr;
  /// Stands in for an empty `first`. The library passes its window here, which saves a copy.
  std::int64_t default_first = 0;

  LADDER_HOST_DEVICE std::int64_t first_radius() const {
    return first.size > 0 ? first[0] : default_first;
  }
  LADDER_HOST_DEVICE std::int64_t points_per_step() const { return nth * nr; }
  LADDER_HOST_DEVICE Value* row(std::int64_t step, std::int64_t angle) const {
    return source + (step * nth + angle) * nr;
  }

  static Args bind(const ladder::Call& call) {
    return {.constants = constants_of(call.parameters),
            .orbit = reinterpret_cast<const Particle<double>*>(call.input<double>("orbit").data),
            .r = call.input<double>("r"),
            .th = call.input<double>("th").data,
            .first = call.input<std::int64_t>("first"),
            .source = call.output<Value>("source").data,
            .steps = call.parameters.integer("steps"),
            .nth = call.parameters.integer("nth"),
            .nr = call.parameters.integer("nr")};
  }
};

using Launcher = ladder::Launcher<Args>;
using AddVariant = ladder::AddVariant<Args>;

}  // namespace teukolsky
