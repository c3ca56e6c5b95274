#include "variants/fourier/parts/estimates.hpp"
#include "variants/fourier/parts/methods.cuh"

namespace fourier {

ladder::Methods<Args> methods_in_double(const Args& shapes, const ladder::Setup& setup) {
  using ladder::Card;
  const Tiling tiling = choose_tiling(shapes, setup.card);
  const Plan plan = exact_plan(shapes);
  return {{"tensor_product",
           [&, tiling](const Card& card) { return product_microseconds(shapes, tiling, card); },
           [&, tiling] { return tensor_product(shapes, setup, tiling); }},
          {"sorted_double",
           [&, plan](const Card& card) { return sorted_microseconds(shapes, plan, card); },
           [&] { return sorted_double(shapes, setup); }},
          {"nufft_atomics",
           [&, plan](const Card& card) { return atomics_microseconds(shapes, plan, card); },
           [&] { return nufft_atomics(shapes, setup); }}};
}

}  // namespace fourier
