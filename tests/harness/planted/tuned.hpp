// A problem for `ladder tune`: y = 2 x.
#pragma once

#include "ladder/ladder.hpp"

namespace tuned {

struct Args {
  static constexpr auto problem = "tuned";

  ladder::View<const float> x;
  ladder::View<float> y;

  static Args bind(const ladder::Call& call) {
    return {call.input<float>("x"), call.output<float>("y")};
  }
};

}  // namespace tuned
