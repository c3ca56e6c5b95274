#include "forum_faults.hpp"
#include "variants/fourier/parts/device.cuh"

namespace fourier {
namespace {

template <Fault fault>
__global__ void sum_wrongly(Args args) {
  if (thread_index() < volume(args.grid)) faulty_sum<fault>(args, thread_index());
}

template <Fault fault>
void launch(const Args& args, Stream stream) {
  sum_wrongly<fault><<<blocks_for(volume(args.grid), kBlock), kBlock, 0, stream>>>(args);
}

const AddVariant faults[] = {{{"gpu_bad_two_pi_twice"}, launch<Fault::kTwoPiTwice>},
                             {{"gpu_bad_one_minimum"}, launch<Fault::kOneMinimum>},
                             {{"gpu_bad_never_zeroed"}, launch<Fault::kNeverZeroed>},
                             {{"gpu_bad_reads_past_end"}, launch<Fault::kReadsPastEnd>},
                             {{"gpu_bad_integer_total"}, launch<Fault::kIntegerTotal>}};

}  // namespace
}  // namespace fourier
