#include "forum_faults.hpp"

namespace fourier {
namespace {

template <Fault fault>
void sum_wrongly(const Args& args, Stream) {
  for (std::int64_t flat = 0; flat < volume(args.grid); ++flat) faulty_sum<fault>(args, flat);
}

constexpr ladder::Place kCpu = ladder::Place::cpu;

const AddVariant faults[] = {
    {{.name = "bad_two_pi_twice", .place = kCpu}, sum_wrongly<Fault::kTwoPiTwice>},
    {{.name = "bad_one_minimum", .place = kCpu}, sum_wrongly<Fault::kOneMinimum>},
    {{.name = "bad_never_zeroed", .place = kCpu}, sum_wrongly<Fault::kNeverZeroed>},
    {{.name = "bad_reads_past_end", .place = kCpu}, sum_wrongly<Fault::kReadsPastEnd>},
    {{.name = "bad_integer_total", .place = kCpu}, sum_wrongly<Fault::kIntegerTotal>}};

}  // namespace
}  // namespace fourier
