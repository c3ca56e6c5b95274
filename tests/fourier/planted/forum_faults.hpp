// The mistakes in the forum's question, for host and device.
#pragma once

#include "problems/fourier/fourier.hpp"

namespace fourier {

enum class Fault { kTwoPiTwice, kOneMinimum, kNeverZeroed, kReadsPastEnd, kIntegerTotal };

template <Fault fault>
LADDER_HOST_DEVICE void faulty_sum(Args args, std::int64_t flat) {
  constexpr int kReductionBlock = 256;
  if (fault == Fault::kOneMinimum) args.kmin[1] = args.kmin[2] = args.kmin[0];
  if (fault == Fault::kTwoPiTwice) {
    for (int axis = 0; axis < kAxes; ++axis) {
      args.kmin[axis] *= 2 * kPi;
      args.kstep[axis] *= 2 * kPi;
    }
  }
  if (fault == Fault::kReadsPastEnd) {
    args.atoms = kReductionBlock * ladder::ceil_div(args.atoms, kReductionBlock);
  }
  Complex<double> total{};
  if (fault == Fault::kNeverZeroed) total = args.sums[flat].template as<double>();
  for (std::int64_t atom = 0; atom < args.atoms; ++atom) {
    total += args.term<double>(atom, unflatten(flat, args.grid));
  }
  if (fault == Fault::kIntegerTotal) total = {std::trunc(total.re), std::trunc(total.im)};
  args.sums[flat] = total.as<float>();
}

}  // namespace fourier
