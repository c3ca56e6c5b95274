#include "variants/fourier/parts/nufft/library_fft.cuh"

namespace fourier {
namespace {

using ladder::check;

void execute(cufftHandle handle, Complex<float>* cells) {
  auto* data = reinterpret_cast<cufftComplex*>(cells);
  check(cufftExecC2C(handle, data, data, CUFFT_INVERSE));
}

void execute(cufftHandle handle, Complex<double>* cells) {
  auto* data = reinterpret_cast<cufftDoubleComplex*>(cells);
  check(cufftExecZ2Z(handle, data, data, CUFFT_INVERSE));
}

template <class Real>
__global__ void pick_and_correct(Plan plan, const Complex<Real>* cells,
                                 Triple<const double*> corrections, const float* scale,
                                 Complex<float>* sums) {
  const std::int64_t flat = thread_index();
  if (flat >= volume(plan.grid)) return;
  const Index k = unflatten(flat, plan.grid);
  Index cell;
  double correction = scale != nullptr ? *scale : 1;
  for (int axis = 0; axis < kAxes; ++axis) {
    cell[axis] = plan.cell_of(k[axis], axis);
    correction *= corrections[axis][k[axis]];
  }
  const Complex<double> sum = cells[flatten(cell, plan.fine)].template as<double>() * correction;
  sums[flat] = sum.as<float>();
}

}  // namespace

template <class Real>
LibraryFft<Real>::LibraryFft(const Plan& plan, double gain)
    : plan_(plan),
      fft_({plan.fine[2], plan.fine[1], plan.fine[0]},
           std::is_same_v<Real, float> ? CUFFT_C2C : CUFFT_Z2Z) {
  for (int axis = 0; axis < kAxes; ++axis) {
    corrections_[axis] = DeviceBuffer<double>(corrections(plan, axis, gain));
  }
}

template <class Real>
void LibraryFft<Real>::enqueue(Complex<Real>* cells, Complex<float>* sums, const float* scale,
                               Stream stream) const {
  execute(fft_.on(stream), cells);
  const Triple<const double*> tables{corrections_[0].data(), corrections_[1].data(),
                                     corrections_[2].data()};
  pick_and_correct<<<blocks_for(volume(plan_.grid), kBlock), kBlock, 0, stream>>>(
      plan_, cells, tables, scale, sums);
}

template class LibraryFft<float>;
template class LibraryFft<double>;

}  // namespace fourier
