#include "problems/teukolsky/generate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "problems/teukolsky/domain.hpp"
#include "problems/teukolsky/geodesic.hpp"

namespace teukolsky {
namespace {

using ladder::Array;
using ladder::Instance;
using std::numbers::pi;

/// The field points reach this many widths past the orbit.
constexpr double kMargin = 8;
/// The seed starts the orbit up to this many steps along.
constexpr int kLongestRunUp = 400;

void follow_geodesic(Instance& instance, ladder::Random& random) {
  const ladder::Parameters& p = instance.parameters;
  const Geodesic geodesic{constants_of(p), p.real("Q")};
  const double dt = p.real("dt");
  Motion motion = geodesic.start(p.real("r0"));
  for (auto s = random.integer(0, kLongestRunUp); s > 0; --s) {
    motion = geodesic.advanced(motion, dt);
  }
  instance.inputs["orbit"] = Array(ladder::type_of<double>, {p.integer("steps"), kOrbitColumns});
  for (Particle<double>& particle : orbit_of(instance)) {
    motion.phi =
        std::remainder(motion.phi, 2 * pi);  // Or the steps of the integration would lose digits.
    particle = geodesic.particle(motion);
    motion = geodesic.advanced(motion, dt);
  }
}

/// `count` values, of which number `first` is a fraction `inset` of a spacing above `low`.
Array evenly_spaced(std::int64_t count, std::int64_t first, double low, double spacing,
                    double inset) {
  std::vector<double> values(count);
  for (std::int64_t i = 0; i < count; ++i) values[i] = low + (i - first + inset) * spacing;
  return Array::from(std::move(values), {count});
}

void place_radii(Instance& instance, ladder::Random& random) {
  const Constants<double> given = constants_of(instance.parameters);
  const std::int64_t nr = instance.parameters.integer("nr");
  const std::int64_t grid = std::max(nr, instance.parameters.integer("grid"));
  instance.parameters.set("grid", grid);

  const auto [inner, outer] = std::ranges::minmax(orbit_of(instance), {}, &Particle<double>::rp);
  const double low = std::max(given.horizon(), inner.rp - kMargin * given.wr);
  const double spacing = (outer.rp + kMargin * given.wr - low) / nr;
  // The window is in the middle of a longer grid, unless the horizon is in the way.
  const auto first = static_cast<std::int64_t>(
      std::min(static_cast<double>(grid - nr) / 2, (low - given.horizon()) / spacing));
  instance.inputs["r"] = evenly_spaced(grid, first, low, spacing, random.uniform(0.4, 0.6));
  if (grid > nr) instance.inputs["first"] = Array::from(std::vector{first}, {1});
}

void place_angles(Instance& instance, ladder::Random& random) {
  const double margin = kMargin * instance.parameters.real("wt");
  const std::int64_t nth = instance.parameters.integer("nth");
  const auto [north, south] = std::ranges::minmax(orbit_of(instance), {}, &Particle<double>::tp);
  const double low = std::max(0.0, north.tp - margin), high = std::min(pi, south.tp + margin);
  instance.inputs["th"] = evenly_spaced(nth, 0, low, (high - low) / nth, random.uniform(0.4, 0.6));
}

}  // namespace

void generate(Instance& instance) {
  ladder::Random random(instance.seed);
  require_valid_constants(instance);
  follow_geodesic(instance, random);
  require_valid_orbit(instance, constants_of(instance.parameters), orbit_of(instance));
  place_radii(instance, random);
  place_angles(instance, random);
}

void perturb(Instance& instance, ladder::Random& random) {
  const Constants<double> given = constants_of(instance.parameters);
  for (Particle<double>& particle : orbit_of(instance)) {
    particle.rp += given.wr * random.uniform(0.1, 0.5);
    particle.phip += random.uniform(0.1, 0.5);
  }
  for (double& th : instance.inputs.at("th").view<double>()) {
    th += (th < pi / 2 ? 1 : -1) * std::min(given.wt, 1.0) * random.uniform(0.1, 0.5);
  }
  if (!instance.inputs.contains("first")) return;
  std::int64_t& first = instance.inputs.at("first").view<std::int64_t>()[0];
  const std::int64_t last = instance.parameters.integer("grid") - instance.parameters.integer("nr");
  first = first > 0 ? first - 1 : std::min<std::int64_t>(1, last);
}

}  // namespace teukolsky
