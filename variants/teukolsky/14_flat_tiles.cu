// `register_tile` idles the threads past the end of a row, and with few steps its table of F costs
// as much traffic as the output. Here blocks run on across the ends of rows, and a thread computes
// its own F. Watch: active threads per instruction, and DRAM bytes.
#include "variants/teukolsky/parts/device.cuh"
#include "variants/teukolsky/parts/flat_tiles.hpp"
#include "variants/teukolsky/parts/top_variants.hpp"

namespace teukolsky {
namespace {

/// Small blocks spread the few threads over many multiprocessors.
constexpr int kStepBlock = 32;

__global__ void tabulate_steps(Args args, Step<double>* steps) {
  const std::int64_t s = thread_index();
  if (s < args.steps) steps[s] = make_step(args.constants, args.orbit[s]);
}

__global__ void __launch_bounds__(kFlatBlock, 4)
    write_strips(Args args, Strips strips, const Step<double>* steps, const Value* radial) {
  extern __shared__ StagedStrip staged[];
  const FlatThread thread(args, strips, blockIdx.x, threadIdx.x);
  thread.stage(args, strips, steps, staged);
  __syncthreads();
  thread.write(args, strips, radial, staged);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return flat_tiles(shapes, static_cast<int>(setup.knobs.integer("strip_steps")));
}

const AddVariant variant({.name = "flat_tiles",
                          .parent = "register_tile",
                          .change = "blocks run on across rows; no table of F",
                          .techniques = {"coalesced", "on_chip"},
                          .contender = true,
                          .knobs = {{.name = "strip_steps",
                                     .value = kStepsPerTile,
                                     .help = "the most time steps that a thread writes",
                                     .minimum = 1,
                                     .maximum = kMaxStripSteps}}},
                         prepare);

}  // namespace

Launcher flat_tiles(const Args& shapes, int steps_per_tile) {
  const Strips strips(shapes, steps_per_tile);
  return
      [strips, blocks = ladder::blocks_for(strips.count * shapes.nr, strips.width),
       radial = ladder::DeviceBuffer<Value>(radial_table(shapes)),
       steps = ladder::DeviceBuffer<Step<double>>(shapes.steps)](const Args& args, Stream stream) {
        tabulate_steps<<<ladder::blocks_for(args.steps, kStepBlock), kStepBlock, 0, stream>>>(
            args, steps.data());
        write_strips<<<blocks, kFlatBlock, strips.per_block * sizeof(StagedStrip), stream>>>(
            args, strips, steps.data(), radial.data());
      };
}

}  // namespace teukolsky
