#include "problems/fourier/generate.hpp"

#include <functional>
#include <map>

#include "problems/fourier/fourier.hpp"

namespace fourier {
namespace {

using ladder::Array;
using ladder::Random;
using ladder::type_of;

/// The length after which the sums' steps repeat. Any length serves for a step of zero.
double period(const Args& args, int axis) {
  return args.kstep[axis] == 0 ? 1 : 1 / std::abs(args.kstep[axis]);
}

struct Flaws {
  /// The share of the sites that have an atom.
  double detected;
  Triple<double> noise;
};

/// An atom probe misses some atoms, and blurs the rest, least in depth.
const std::map<std::string, Flaws> kCrystals = {{"crystal", {0.57, {0.1, 0.1, 0.02}}},
                                                {"perfect", {1, {}}}};

/// A cube of face-centred aluminium, in nm.
template <class Real>
void make_crystal(ladder::View<Real> points, const Flaws& flaws, std::uint64_t seed) {
  // The sites are the points of a half-spaced cubic grid whose indices have an even sum.
  const double sites = static_cast<double>(points.size) / kAxes / flaws.detected;
  const int side = 1 + static_cast<int>(std::cbrt(2 * sites));
  Random random(seed);
  std::int64_t filled = 0;
  for (std::int64_t node = 0; filled < points.size; ++node) {
    const Index site = unflatten(node, {side, side, side});
    if ((site[0] + site[1] + site[2]) % 2 != 0 || random.uniform() >= flaws.detected) continue;
    for (int axis = 0; axis < kAxes; ++axis) {
      points[filled++] = static_cast<Real>(site[axis] * kAluminiumLattice / 2 +
                                           flaws.noise[axis] * random.normal());
    }
  }
}

/// Each draws a coordinate, in periods.
const std::map<std::string, std::function<double(Random&)>> kLayouts = {
    {"uniform", [](Random& random) { return random.uniform(-0.5, 0.5); }},
    {"clustered", [](Random& random) { return random.uniform(-0.125, 0.125); }},
    {"far", [](Random& random) { return random.uniform(-1e5, 1e5); }},
    {"lattice", [](Random& random) { return static_cast<double>(random.integer(-8, 8)) / 4; }},
    {"spot", [](Random&) { return 0.3; }}};

template <class Real>
Array make_points(const Args& args, const std::string& layout, std::uint64_t seed) {
  Array array(type_of<Real>, {args.atoms, kAxes});
  const auto points = array.view<Real>();
  if (kCrystals.contains(layout)) {
    make_crystal(points, kCrystals.at(layout), seed);
    return array;
  }
  const auto& draw = kLayouts.at(layout);
#pragma omp parallel for
  for (std::int64_t atom = 0; atom < args.atoms; ++atom) {
    Random random(seed, atom);
    for (int axis = 0; axis < kAxes; ++axis) {
      points[kAxes * atom + axis] = static_cast<Real>(draw(random) * period(args, axis));
    }
  }
  return array;
}

Array make_weights(std::int64_t atoms, const std::string& weighting, std::uint64_t seed) {
  const std::map<std::string, double> scales = {
      {"mixed", 1}, {"huge", 1e13}, {"tiny", 1e-13}, {"zero", 0}};
  const double scale = scales.at(weighting);
  Array weights(type_of<double>, {atoms});
  Random random(seed, atoms);
  for (double& weight : weights.view<double>()) {
    weight = scale * random.uniform(-0.5, 1) * std::pow(10, random.uniform(-3, 0));
  }
  return weights;
}

template <class Real>
void shift_atoms(const Args& args, ladder::View<Real> points, Random& random) {
  // The ends stay, to catch a cache that only looks there for a change.
  const std::int64_t kept = args.atoms > 2 ? 1 : 0;
  Triple<double> shift{};
  for (int axis = 0; axis < kAxes; ++axis) {
    shift[axis] = random.uniform(0.02, 0.1) * period(args, axis);
  }
#pragma omp parallel for
  for (std::int64_t atom = kept; atom < args.atoms - kept; ++atom) {
    for (int axis = 0; axis < kAxes; ++axis) {
      Real& coordinate = points[kAxes * atom + axis];
      coordinate = static_cast<Real>(coordinate + shift[axis]);
    }
  }
}

}  // namespace

void generate(ladder::Instance& instance) {
  const ladder::Parameters& parameters = instance.parameters;
  const Args args = Args::from(parameters);
  const bool wide = parameters.text("precision") == "float64";
  instance.inputs["points"] =
      (wide ? make_points<double> : make_points<float>)(args, parameters.text("layout"),
                                                        instance.seed);
  const std::string& weighting = parameters.text("weighting");
  if (weighting == "none") return;
  instance.inputs["weights"] = make_weights(args.atoms, weighting, instance.seed);
}

void perturb(ladder::Instance& instance, Random& random) {
  const Args args = Args::from(instance);
  const Array& points = instance.inputs.at("points");
  if (args.wide) return shift_atoms(args, points.view<double>(), random);
  shift_atoms(args, points.view<float>(), random);
}

}  // namespace fourier
