// One core runs the five loops of the definition.
#include <algorithm>

#include "problems/overlap_add/overlap_add.hpp"

namespace overlap_add {
namespace {

void launch(const Args& args, Stream) {
  std::fill_n(args.x, args.C * args.length, Complex{});
  for (int a = 0; a < args.A; ++a) {
    for (int b = 0; b < args.B; ++b) {
      for (int c = 0; c < args.C; ++c) {
        for (std::int64_t d = 0; d < args.D; ++d) {
          const auto filter = args.filter(a, b, c);
          const Complex sample = args.signal(a, b)[d];
          Complex* x = args.x + c * args.length + args.hop * d;
          for (std::int64_t e = 0; e < args.E; ++e) x[e].add_product(filter[e], sample);
        }
      }
    }
  }
}

const AddVariant variant({.name = "cpu_serial",
                          .change = "one core adds each product into the output",
                          .place = ladder::Place::cpu},
                         launch);

}  // namespace
}  // namespace overlap_add
