// The non-uniform FFT in double precision on all cores, for `cpu_threads` and the oracle.
#pragma once

#include "variants/fourier/parts/nufft/plan.hpp"

namespace fourier {

class CpuNufft {
 public:
  /// See exact_plan for `ghost_limit`.
  explicit CpuNufft(const Args& shapes, double ghost_limit = 1);

  /// Real is float or double.
  template <class Real>
  void transform(const Args& args, Complex<Real>* sums) const;

 private:
  Plan plan_;
  Triple<std::vector<double>> corrections_;
  ladder::Array cells_;
};

/// Fills the fine grid `cells` with the atoms' windows.
void spread_on_cpu(const Args& args, const Plan& plan, Complex<double>* cells);

}  // namespace fourier
