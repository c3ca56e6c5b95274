#include "variants/bioheat/parts/conversions.cuh"
#include "variants/bioheat/parts/device_base.cuh"

namespace bioheat {
namespace {

__global__ void fold_into_base(float* base, float* change, std::int64_t size) {
  const std::int64_t i = thread_index();
  if (i < size) fold(base[i], change[i]);
}

__global__ void compute_imbalance(Args args, Layout layout, Step step, const std::uint8_t* labels,
                                  PowerBalance balance, float* hottest_base) {
  const Grid& grid = layout.grid;
  const std::int64_t i = thread_index();
  if (i >= grid.size()) return;
  if (i == 0) *hottest_base = *step.hottest;
  const auto [x, y, z] = position_of(i, grid);
  if (x >= grid.nx) {
    step.heat[i] = 0;
    return;
  }
  const std::int64_t given = layout.given(x, y, z);
  step.heat[i] = balance.imbalance(gather(step.base, grid, x, y, z), gather(labels, grid, x, y, z),
                                   args.source[given], args.sink[given]);
}

}  // namespace

DeviceBase::DeviceBase(const Args& shapes, const Layout& layout, const Model& model)
    : layout_(layout),
      base_(layout.grid.size()),
      labels_(device_labels<std::uint8_t>(shapes, layout)),
      faces_(model.exact_faces),
      coolings_(model.exact_coolings),
      balance_(model.balance(faces_.data(), coolings_.data())) {}

void DeviceBase::absorb(float* change, Stream stream) const {
  const unsigned blocks = ladder::blocks_for(base_.size(), kFlatBlock);
  fold_into_base<<<blocks, kFlatBlock, 0, stream>>>(data(), change, base_.size());
}

void DeviceBase::find_imbalance(const Args& args, const Step& step, Stream stream) const {
  const unsigned blocks = ladder::blocks_for(base_.size(), kFlatBlock);
  compute_imbalance<<<blocks, kFlatBlock, 0, stream>>>(args, layout_, step, labels_.data(),
                                                       balance_, hottest_.data());
}

}  // namespace bioheat
