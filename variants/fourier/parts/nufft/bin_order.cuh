// Sorts the atoms' numbers by bin, with CUB. The atoms stay where they are, with all their digits.
#pragma once

#include "variants/fourier/parts/device.cuh"
#include "variants/fourier/parts/nufft/binning.hpp"

namespace fourier {

class BinOrder {
 public:
  BinOrder(const Args& shapes, const Binning& binning);

  /// The device memory that one would take, near enough.
  static double bytes(const Args& shapes);

  /// Returns where the numbers will be, in device memory.
  const int* enqueue(const Args& args, Stream stream) const;

 private:
  /// With no `scratch`, only says how many bytes of it are needed.
  const int* sort(void* scratch, std::size_t& bytes, Stream stream) const;

  Binning binning_;
  DeviceBuffer<unsigned> bins_, spare_bins_;
  DeviceBuffer<int> atoms_, spare_atoms_;
  DeviceBuffer<std::byte> scratch_;
};

}  // namespace fourier
