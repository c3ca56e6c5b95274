#include <algorithm>
#include <exception>

#include "variants/fourier/parts/estimates.hpp"
#include "variants/fourier/parts/methods.cuh"

namespace fourier {

std::vector<Method> methods_in_double(const Args& shapes, const ladder::Setup& setup) {
  const Tiling tiling = choose_tiling(shapes, setup.card);
  const Plan plan = exact_plan(shapes);
  return {{product_microseconds(shapes, tiling, setup.card),
           [&, tiling] { return tensor_product(shapes, setup, tiling).noting("tensor_product"); }},
          {sorted_microseconds(shapes, plan, setup.card),
           [&] { return sorted_double(shapes, setup).noting("sorted_double"); }},
          {atomics_microseconds(shapes, plan, setup.card),
           [&] { return nufft_atomics(shapes, setup).noting("nufft_atomics"); }}};
}

Launcher quickest(std::vector<Method> methods) {
  std::ranges::sort(methods, {}, &Method::microseconds);
  std::exception_ptr first_refusal;
  for (const Method& method : methods) {
    try {
      return method.prepare();
    } catch (const ladder::Unsupported&) {
      if (!first_refusal) first_refusal = std::current_exception();
    }
  }
  std::rethrow_exception(first_refusal);
}

}  // namespace fourier
