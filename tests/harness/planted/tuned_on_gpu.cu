#include "ladder/tunable.cuh"

#define FACTOR 2
#include "tuned_kernels.cuh"

namespace tuned {
namespace {

const ladder::Tunable<twice<float, kSlow>> tunable("tuned_kernels.cuh",
                                                   "tuned::twice<Value, kernel_fault>", {"FACTOR"});

ladder::Launcher<Args> prepare(const Args&, const ladder::Setup& setup) {
  const unsigned block = setup.knobs.integer("kernel_fault") == kTooLarge ? 2048 : 128;
  return [block, kernel = tunable.at(setup)](const Args& args, ladder::Stream stream) {
    kernel({ladder::blocks_for(args.y.size, 128), block, 60 << 10, stream}, args);
  };
}

const ladder::AddVariant<Args> compiled(
    {.name = "compiled",
     .knobs = {{.name = "kernel_fault", .value = 0, .minimum = 0, .maximum = 6},
               {"Value", "float"},
               {"FACTOR", FACTOR}},
     .kernels = {tunable}},
    prepare);

}  // namespace
}  // namespace tuned
