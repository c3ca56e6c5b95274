#include "variants/bioheat/parts/conversions.cuh"
#include "variants/bioheat/parts/device_base.cuh"

namespace bioheat {
namespace {

__global__ void fold_into_base(float* base, float* change, std::int64_t size) {
  const std::int64_t i = thread_index();
  if (i < size) fold(base[i], change[i]);
}

__global__ void compute_imbalance(Args args, Layout layout, const float* base,
                                  const std::uint8_t* labels, PowerBalance balance, float* heat) {
  const Grid& grid = layout.grid;
  const std::int64_t i = thread_index();
  if (i >= grid.size()) return;
  const auto [x, y, z] = position_of(i, grid);
  if (x >= grid.nx) return;
  const std::int64_t given = layout.given(x, y, z);
  heat[i] = balance.imbalance(gather(base, grid, x, y, z), gather(labels, grid, x, y, z),
                              args.source[given], args.sink[given]);
}

}  // namespace

DeviceBase::DeviceBase(const Args& shapes, const Layout& layout, const Model& model)
    : layout_(layout),
      base_(layout.grid.size()),
      labels_(device_labels<std::uint8_t>(shapes, layout)),
      media_(model.media),
      balance_(model.balance(media_.data())) {}

void DeviceBase::absorb(float* change, Stream stream) const {
  const unsigned blocks = ladder::blocks_for(base_.size(), kFlatBlock);
  fold_into_base<<<blocks, kFlatBlock, 0, stream>>>(data(), change, base_.size());
}

void DeviceBase::find_imbalance(const Args& args, float* heat, Stream stream) const {
  const unsigned blocks = ladder::blocks_for(base_.size(), kFlatBlock);
  compute_imbalance<<<blocks, kFlatBlock, 0, stream>>>(args, layout_, data(), labels_.data(),
                                                       balance_, heat);
}

}  // namespace bioheat
