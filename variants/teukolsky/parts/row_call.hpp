// The forum's unit of work, one angle of one step, and what a thread does for it.
#pragma once

#include "variants/teukolsky/parts/factors.hpp"

namespace teukolsky {

/// A kernel takes this by value, so the particle needs no copy of its own.
struct RowCall {
  Constants<double> constants;
  Particle<double> particle;
  double th;
  /// The row's radii are first, first + 1, ... of the grid.
  std::int64_t first;
  std::int64_t count;
};

/// Calls `call(row, destination)` for each row. `args` is in host memory.
template <class Call>
void for_each_row(const Args& args, const Call& call) {
  for (std::int64_t s = 0; s < args.steps; ++s) {
    for (std::int64_t j = 0; j < args.nth; ++j) {
      call(RowCall{args.constants, args.orbit[s], args.th[j], args.first_radius(), args.nr},
           args.row(s, j));
    }
  }
}

/// The coefficients too, as the generated code of the question has it.
LADDER_HOST_DEVICE inline Value whole_expression(const RowCall& row, double r) {
  return source_at(row.constants, make_step(row.constants, row.particle), r, row.th);
}

/// Term number `term` of the six, without F; zero for any other number.
LADDER_HOST_DEVICE inline Value one_term(const RowCall& row, const Step<double>& step, double r,
                                         int term) {
  const Gaussian<double> g = gaussian(r - step.rp, 1 / row.constants.wr);
  const Gaussian<double> h = gaussian(row.th - step.tp, 1 / row.constants.wt);
  if (term == 0) return step.c.c00 * (g.d0 * h.d0);
  if (term == 1) return step.c.c10 * (g.d1 * h.d0);
  if (term == 2) return step.c.c01 * (g.d0 * h.d1);
  if (term == 3) return step.c.c20 * (g.d2 * h.d0);
  if (term == 4) return step.c.c11 * (g.d1 * h.d1);
  if (term == 5) return step.c.c02 * (g.d0 * h.d2);
  return {0, 0};
}

/// A row of which the host has computed all that its points share.
struct HoistedRow {
  Constants<double> constants;
  RowTerms<double> terms;
  double rp;
  double over_wr;
  double ac;
  const double* r;
  const Value* radial;
  std::int64_t count;

  LADDER_HOST_DEVICE Value at(std::int64_t i) const {
    return field_factor(constants, radial[i], r[i], ac) * terms.sum(gaussian(r[i] - rp, over_wr));
  }
};

/// `grid` and `radial` cover the whole grid, and are not read here.
inline HoistedRow hoist(const RowCall& row, const double* grid, const Value* radial) {
  const Constants<double>& given = row.constants;
  return {.constants = given,
          .terms = row_terms(given, make_step(given, row.particle), row.th),
          .rp = row.particle.rp,
          .over_wr = 1 / given.wr,
          .ac = given.a * std::cos(row.th),
          .r = grid + row.first,
          .radial = radial + row.first,
          .count = row.count};
}

}  // namespace teukolsky
