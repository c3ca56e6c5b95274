// `shared_step` copies each row back and waits for it. Here the orbit and the result stay on the
// device, so the host only queues a launch for each angle and step. Watch: in Nsight Systems, no
// copies, and kernels back to back.
#include "variants/teukolsky/parts/device.cuh"

namespace teukolsky {
namespace {

__global__ void one_row(Args args, std::int64_t s, std::int64_t j) {
  const Step<double>& step = step_of_block(args.constants, args.orbit[s]);
  const std::int64_t i = thread_index();
  if (i >= args.nr) return;
  args.row(s, j)[i] = source_at(args.constants, step, args.r[args.first_radius() + i], args.th[j]);
}

void launch(const Args& args, Stream stream) {
  for (std::int64_t s = 0; s < args.steps; ++s) {
    for (std::int64_t j = 0; j < args.nth; ++j) {
      one_row<<<ladder::blocks_for(args.nr, kBlock), kBlock, 0, stream>>>(args, s, j);
    }
  }
}

const AddVariant variant({.name = "host_loop",
                          .parent = "shared_step",
                          .change = "arrays stay on the device; a launch per angle and step",
                          .techniques = {"host_loop"},
                          .sources = {"parts/device.cuh"}},
                         launch);

}  // namespace
}  // namespace teukolsky
