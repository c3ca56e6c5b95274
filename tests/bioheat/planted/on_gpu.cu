#include "forum_faults.hpp"
#include "variants/bioheat/parts/device_run.cuh"
#include "variants/bioheat/parts/hottest.cuh"

namespace bioheat {
namespace {

constexpr int kBlock = 256;

template <Fault fault>
__global__ void step_wrongly(Step step, const std::uint8_t* labels, Tables tables) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  report_hottest(step,
                 i < step.grid.size() ? faulty_update<fault>(step, labels, tables, i) : -INFINITY);
}

template <Fault fault>
Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const ladder::View<const std::uint8_t> host{shapes.labels, shapes.grid.size()};
  return step_by_step(DeviceRun::packed(shapes, setup),
                      [labels = ladder::DeviceBuffer<std::uint8_t>(host),
                       tables = DeviceTables(Model(shapes))](const Step& step, Stream stream) {
                        step_wrongly<fault>
                            <<<ladder::blocks_for(labels.size(), kBlock), kBlock, 0, stream>>>(
                                step, labels.data(), tables.get());
                      });
}

const AddVariant faults[] = {{{"gpu_bad_in_place"}, prepare<Fault::kInPlace>},
                             {{"gpu_bad_no_face_guard"}, prepare<Fault::kNoFaceGuard>}};

}  // namespace
}  // namespace bioheat
