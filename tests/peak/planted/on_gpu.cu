#include "forum_faults.hpp"

namespace peak {
namespace {

template <Fault fault>
__global__ void fit_wrongly(Args args) {
  faulty_fit<fault>(args, std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x);
}

template <Fault fault>
void launch(const Args& args, Stream stream) {
  fit_wrongly<fault><<<ladder::blocks_for(args.count, 32), 32, 0, stream>>>(args);
}

const AddVariant faults[] = {{{"gpu_bad_no_thread_bound"}, launch<Fault::kNoThreadBound>},
                             {{"gpu_bad_border_unchecked"}, launch<Fault::kBorderUnchecked>},
                             {{"gpu_bad_wrong_neighbour"}, launch<Fault::kWrongNeighbour>}};

}  // namespace
}  // namespace peak
