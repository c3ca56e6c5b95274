// One core makes each step's coefficients, then evaluates the formula at each point.
#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {
namespace {

void launch(const Args& args, Stream) {
  const double* r = &args.r[args.first_radius()];
  for (std::int64_t s = 0; s < args.steps; ++s) {
    const Step<double> step = make_step(args.constants, args.orbit[s]);
    for (std::int64_t j = 0; j < args.nth; ++j) {
      for (std::int64_t i = 0; i < args.nr; ++i) {
        args.row(s, j)[i] = source_at(args.constants, step, r[i], args.th[j]);
      }
    }
  }
}

const AddVariant variant({.name = "cpu_serial",
                          .change = "one core, one point at a time",
                          .place = ladder::Place::cpu},
                         launch);

}  // namespace
}  // namespace teukolsky
