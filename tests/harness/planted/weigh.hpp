// A problem that uses every feature of a declaration, as a host for planted faults:
//   y[i] = gain[i % taps] * x[i] + bias[i],   tally[i] += 1,   ends = the first and last of y.
#pragma once

#include "ladder/ladder.hpp"

namespace weigh {

struct Args {
  static constexpr auto problem = "weigh";
  ladder::View<const float> x;
  ladder::View<const float> gain;
  ladder::View<const float> bias;
  ladder::View<float> y;
  ladder::View<std::int32_t> tally;
  ladder::View<float> ends;

  static Args bind(const ladder::Call& call) {
    return {
        call.input<float>("x"),  call.input<float>("gain"),          call.input<float>("bias"),
        call.output<float>("y"), call.output<std::int32_t>("tally"), call.output<float>("ends")};
  }

  LADDER_HOST_DEVICE void compute(std::int64_t i) const {
    y[i] = gain[i % gain.size] * x[i] + (bias.size > 0 ? bias[i] : 0);
    tally[i] += 1;
    if (i == 0) ends[0] = y[i];
    if (i == x.size - 1) ends[1] = y[i];
  }
};

using AddVariant = ladder::AddVariant<Args>;
using Launcher = ladder::Launcher<Args>;

inline void on_cpu(const Args& args, ladder::Stream = nullptr) {
  for (std::int64_t i = 0; i < args.x.size; ++i) args.compute(i);
}

}  // namespace weigh
