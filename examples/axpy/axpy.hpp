// y = a x + y, in place.
#pragma once

#include <ladder/variant.hpp>

struct Axpy {
  static constexpr auto problem = "axpy";
  ladder::View<const float> x;
  ladder::View<float> y;
  float a;

  static Axpy bind(const ladder::Call& call) {
    return {call.input<float>("x"), call.output<float>("y"), float(call.parameters.real("a"))};
  }
};
