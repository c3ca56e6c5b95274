#include "description.hpp"
#include "plan.hpp"
#include "problems/fourier/domain.hpp"
#include "variants/fourier/parts/solvers.hpp"

namespace ladder::library {
namespace {

std::vector<Field> fields(ladder_fourier& d) {
  return {size_field("n", &d.n),
          size_field("grid", d.grid),
          {"kmin", d.kmin},
          {"kstep", d.kstep},
          {"tolerance", &d.tolerance}};
}
constexpr FieldMap<ladder_fourier> kFieldMap{fields, fourier::parameters};

class FourierPlan final : public Plan<fourier::Args> {
 public:
  FourierPlan(ladder_place place, const ladder_fourier& d)
      : Plan(place, kFieldMap.read(d), fourier::inputs(), fourier::outputs()) {
    fourier::require_valid_sizes(instance_);
    const Type coordinate = d.double_points != 0 ? type_of<double> : type_of<float>;
    add_input("points", args_.points, {.type = coordinate});
    add_input("weights", args_.weights, {.present = d.has_weights != 0});
    add_output("sums", args_.sums);
    prepare();
  }

  template <class Coordinate>
  void run(const Coordinate* points, const double* weights, void* sums, Stream stream) {
    if (args_.wide != std::is_same_v<Coordinate, double>) {
      throw InputError(args_.wide ? "a plan with double_points needs ladder_fourier_run_double"
                                  : "ladder_fourier_run_double needs a plan with double_points");
    }
    Plan::run({points, weights, sums}, stream, [&] {
      fourier::Args given = args_;
      given.points = points;
      given.weights = weights;
      if (on_host(0)) fourier::require_valid_points(instance_, given);
      if (on_host(1)) fourier::require_valid_weights(instance_, given);
    });
  }
};

}  // namespace
}  // namespace ladder::library

using namespace ladder::library;

ladder_fourier ladder_fourier_defaults() { return kFieldMap.defaults(); }

ladder_status ladder_fourier_plan(ladder_plan** plan, ladder_place place,
                                  const ladder_fourier* problem) {
  return make_plan<FourierPlan>(plan, place, problem);
}

ladder_status ladder_fourier_run(ladder_plan* plan, const float* points, const double* weights,
                                 void* sums, ladder_stream stream) {
  return run_plan<FourierPlan>(plan, points, weights, sums, stream);
}

ladder_status ladder_fourier_run_double(ladder_plan* plan, const double* points,
                                        const double* weights, void* sums, ladder_stream stream) {
  return run_plan<FourierPlan>(plan, points, weights, sums, stream);
}
