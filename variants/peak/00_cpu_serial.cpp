// One core walks each plane, keeping the best element so far.
#include "problems/peak/peak.hpp"

namespace peak {
namespace {

void launch(const Args& args, Stream) {
  for (std::int64_t p = 0; p < args.count; ++p) {
    const int at =
        args.given ? given_position(args, p) : scan(args.plane(p), 0, args.plane_size()).at;
    args.peaks[p] = fit(args, p, at);
  }
}

const AddVariant variant({.name = "cpu_serial",
                          .change = "one core, one element at a time",
                          .place = ladder::Place::cpu},
                         launch);

}  // namespace
}  // namespace peak
