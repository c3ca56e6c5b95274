// One core runs the loops as asked.
#include <algorithm>

#include "variants/overlap_add/parts/scatter.hpp"

namespace overlap_add {
namespace {

void launch(const Args& args, Stream) {
  std::fill_n(args.x, args.C * args.length, Complex{});
  for_each_pass(args, [&](Pass pass) { add_taps(args, pass, 0, 1); });
}

const AddVariant variant({.name = "cpu_serial",
                          .change = "one core adds each product into the output",
                          .place = ladder::Place::cpu},
                         launch);

}  // namespace
}  // namespace overlap_add
