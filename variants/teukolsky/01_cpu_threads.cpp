// `cpu_serial` spends its time in logarithms, sines and exponentials that many points share. Here
// each factor is computed once, in vector loops, and large calls use all cores.
#include <algorithm>

#include "variants/teukolsky/parts/factors.hpp"
#include "variants/teukolsky/parts/solvers.hpp"
#include "variants/teukolsky/parts/vector_exp.hpp"

namespace teukolsky {
namespace {

/// A task is one step on this many radii and angles: its Gaussians stay in L1.
constexpr std::int64_t kRadii = 256, kAngles = 32;
/// Fewer points are done before other threads would have started.
constexpr std::int64_t kParallelFrom = 1 << 15;

/// Even a parallel region of one thread would be a large part of a small call.
template <class Task>
void for_each_task(std::int64_t count, bool parallel, const Task& task) {
  if (parallel) {
#pragma omp parallel for
    for (std::int64_t i = 0; i < count; ++i) task(i);
  } else {
    for (std::int64_t i = 0; i < count; ++i) task(i);
  }
}

/// F at each angle and radius of a call. Separate parts load as vectors without shuffles.
struct FieldTable {
  std::vector<double> re, im;
};

[[gnu::flatten]] void tabulate_angle(const Args& args, const Value* radial_table, std::int64_t j,
                                     FieldTable& field) {
  const Constants<double> given = args.constants;
  const double ac = given.a * std::cos(args.th[j]);
  const double* r = &args.r[args.first_radius()];
  const Value* radial = radial_table + args.first_radius();
  double* re = &field.re[j * args.nr];
  double* im = &field.im[j * args.nr];
  for (std::int64_t i = 0; i < args.nr; ++i) {
    const Value factor = field_factor(given, {radial[i].re, radial[i].im}, r[i], ac);
    re[i] = factor.re;
    im[i] = factor.im;
  }
}

[[gnu::flatten]] void fill_tile(const Args& args, const FieldTable& field, std::int64_t s,
                                std::int64_t first_angle, std::int64_t offset) {
  const Step<double> step = make_step(args.constants, args.orbit[s]);
  const std::int64_t count = std::min(kRadii, args.nr - offset);
  const double* r = &args.r[args.first_radius() + offset];
  const double over_wr = 1 / args.constants.wr;
  double d0[kRadii], d1[kRadii], d2[kRadii];
  for (std::int64_t i = 0; i < count; ++i) {
    const Gaussian<double> g = gaussian(r[i] - step.rp, over_wr, VectorExp{});
    d0[i] = g.d0;
    d1[i] = g.d1;
    d2[i] = g.d2;
  }
  for (std::int64_t j = first_angle; j < std::min(first_angle + kAngles, args.nth); ++j) {
    const RowTerms<double> terms = row_terms(args.constants, step, args.th[j]);
    const double* re = &field.re[j * args.nr + offset];
    const double* im = &field.im[j * args.nr + offset];
    Value* out = args.row(s, j) + offset;
    for (std::int64_t i = 0; i < count; ++i) {
      const Value value = Value{re[i], im[i]} * terms.sum({d0[i], d1[i], d2[i]});
      out[i].re = value.re;
      out[i].im = value.im;
    }
  }
}

const AddVariant variant({.name = "cpu_threads",
                          .parent = "cpu_serial",
                          .change = "separable tables, vector instructions, all cores",
                          .place = ladder::Place::cpu,
                          .sources = {"parts/factors.hpp", "parts/vector_exp.hpp"}},
                         cpu_threads);

}  // namespace

Launcher cpu_threads(const Args& shapes, const ladder::Setup&) {
  const std::vector<double> part(shapes.points_per_step());
  return [radial = radial_table(shapes), field = FieldTable{part, part}](const Args& args,
                                                                         Stream) mutable {
    for_each_task(args.nth, args.points_per_step() >= kParallelFrom,
                  [&](std::int64_t j) { tabulate_angle(args, radial.data(), j, field); });
    const std::int64_t across = ladder::ceil_div(args.nr, kRadii);
    const std::int64_t down = ladder::ceil_div(args.nth, kAngles);
    for_each_task(args.steps * down * across, args.steps * args.points_per_step() >= kParallelFrom,
                  [&](std::int64_t tile) {
                    fill_tile(args, field, tile / (down * across), tile / across % down * kAngles,
                              tile % across * kRadii);
                  });
  };
}

// A small call is done before a launch would be. In a large one a point is 16 bytes for ten
// operations, which the cores make faster than the bus could bring them.
double cpu_seconds(const Args&) { return 0; }

}  // namespace teukolsky
