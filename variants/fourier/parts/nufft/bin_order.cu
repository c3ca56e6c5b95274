#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "variants/fourier/parts/nufft/bin_order.cuh"

namespace fourier {
namespace {

__global__ void label_atoms(Args args, Binning binning, unsigned* bins, int* atoms) {
  const std::int64_t atom = thread_index();
  if (atom >= args.atoms) return;
  bins[atom] = static_cast<unsigned>(binning.bin_of(args.phases(atom)));
  atoms[atom] = static_cast<int>(atom);
}

}  // namespace

BinOrder::BinOrder(const Args& shapes, const Binning& binning)
    : binning_(binning),
      bins_(shapes.atoms),
      spare_bins_(shapes.atoms),
      atoms_(shapes.atoms),
      spare_atoms_(shapes.atoms) {
  std::size_t bytes = 0;
  sort(nullptr, bytes, nullptr);
  scratch_ = DeviceBuffer<std::byte>(std::max<std::int64_t>(1, bytes));
}

double BinOrder::bytes(const Args& shapes) {
  return static_cast<double>(shapes.atoms) * 2 * (sizeof(unsigned) + sizeof(int));
}

const int* BinOrder::enqueue(const Args& args, Stream stream) const {
  label_atoms<<<blocks_for(args.atoms, kBlock), kBlock, 0, stream>>>(args, binning_, bins_.data(),
                                                                     atoms_.data());
  std::size_t bytes = scratch_.bytes();
  return sort(scratch_.data(), bytes, stream);
}

const int* BinOrder::sort(void* scratch, std::size_t& bytes, Stream stream) const {
  cub::DoubleBuffer<unsigned> bins(bins_.data(), spare_bins_.data());
  cub::DoubleBuffer<int> atoms(atoms_.data(), spare_atoms_.data());
  const int bits = std::bit_width(static_cast<std::uint64_t>(volume(binning_.bins)));
  check(cub::DeviceRadixSort::SortPairs(scratch, bytes, bins, atoms,
                                        static_cast<int>(atoms_.size()), 0, bits, stream));
  return atoms.Current();
}

}  // namespace fourier
