// What the host hands to the kernels of `host_step` and `mapped_poll`.
#pragma once

#include "variants/teukolsky/parts/row_call.hpp"

namespace teukolsky {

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
HoistedRow hoist(const RowCall& row, const double* grid, const Value* radial);

}  // namespace teukolsky
