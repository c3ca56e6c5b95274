#include "variants/fourier/parts/nufft/on_cpu.hpp"

#include <algorithm>
#include <complex>
#include <unsupported/Eigen/FFT>

namespace fourier {
namespace {

using Value = std::complex<double>;

/// Transforms the grid along `axis` and moves each line's wanted frequencies to its start. The axes
/// before have been cut down in the same way, so only their first plan.grid lines are left to do.
void transform_axis(const Plan& plan, int axis, const std::vector<double>& corrections,
                    Value* cells) {
  // Lines side by side share cache lines, so they are copied out and back together.
  constexpr int kBundle = 8;
  const int length = plan.fine[axis];
  Index lines = plan.fine, unit{};
  std::copy_n(plan.grid.values, axis, lines.values);
  lines[axis] = unit[axis] = 1;
  const std::int64_t stride = flatten(unit, plan.fine);

#pragma omp parallel
  {
    Eigen::FFT<double> fft;
    fft.SetFlag(Eigen::FFT<double>::Unscaled);
    std::vector<Value> in(std::size_t{kBundle} * length), out(in.size());
#pragma omp for
    for (std::int64_t first = 0; first < volume(lines); first += kBundle) {
      const std::int64_t count = std::min<std::int64_t>(kBundle, volume(lines) - first);
      std::array<Value*, kBundle> starts{};
      for (std::int64_t b = 0; b < count; ++b) {
        starts[b] = cells + flatten(unflatten(first + b, lines), plan.fine);
      }
      for (int i = 0; i < length; ++i) {
        for (std::int64_t b = 0; b < count; ++b) in[b * length + i] = starts[b][i * stride];
      }
      for (std::int64_t b = 0; b < count; ++b) fft.inv(&out[b * length], &in[b * length], length);
      for (int i = 0; i < plan.grid[axis]; ++i) {
        for (std::int64_t b = 0; b < count; ++b) {
          starts[b][i * stride] = out[b * length + plan.cell_of(i, axis)] * corrections[i];
        }
      }
    }
  }
}

}  // namespace

CpuNufft::CpuNufft(const Args& shapes, double ghost_limit)
    : plan_(exact_plan(shapes, ghost_limit)), cells_(ladder::type_of<Value>, {volume(plan_.fine)}) {
  for (int axis = 0; axis < kAxes; ++axis) corrections_[axis] = corrections(plan_, axis);
}

template <class Real>
void CpuNufft::transform(const Args& args, Complex<Real>* sums) const {
  Complex<double>* const cells = cells_.view<Complex<double>>().data;
  spread_on_cpu(args, plan_, cells);
  for (int axis = 0; axis < kAxes; ++axis) {
    transform_axis(plan_, axis, corrections_[axis], cells_.view<Value>().data);
  }
  const int width = plan_.grid[0];
#pragma omp parallel for
  for (std::int64_t first = 0; first < volume(plan_.grid); first += width) {
    const Complex<double>* row = cells + flatten(unflatten(first, plan_.grid), plan_.fine);
    for (int x = 0; x < width; ++x) sums[first + x] = row[x].as<Real>();
  }
}

template void CpuNufft::transform(const Args&, Complex<float>*) const;
template void CpuNufft::transform(const Args&, Complex<double>*) const;

}  // namespace fourier
