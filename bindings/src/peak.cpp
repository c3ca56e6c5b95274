#include "description.hpp"
#include "plan.hpp"
#include "problems/peak/domain.hpp"
#include "variants/peak/parts/solvers.hpp"

namespace ladder::library {
namespace {

std::vector<Field> fields(ladder_peak& d) {
  return {size_field("n", &d.n), size_field("h", &d.h), size_field("w", &d.w), {"fit", &d.fit}};
}
constexpr Form<ladder_peak> kForm{fields, peak::parameters};

class PeakPlan final : public Plan<peak::Args> {
 public:
  PeakPlan(ladder_place place, const ladder_peak& d) : Plan(place, kForm.read(d)) {
    peak::require_valid_sizes(instance_);
    // Planes of odd sizes start anywhere, so the kernels expect no alignment of them.
    add_input(args_.planes.data, {"planes", type_of<float>, {d.n, d.h, d.w}, sizeof(float)});
    add_input(args_.index.data,
              {"index", type_of<std::int64_t>, {d.n}, sizeof(std::int64_t), d.has_index != 0});
    add_output(args_.peaks, {"peaks", type_of<float>, {d.n, peak::kColumns}});
    prepare(kFasterThanTheBus);
  }

  void run(const float* planes, const std::int64_t* index, float* peaks, Stream stream) {
    Plan::run({planes, index, peaks}, stream, [&] {
      if (on_host(1)) peak::require_valid_index({index, args_.count}, args_.plane_size());
    });
  }
};

}  // namespace
}  // namespace ladder::library

using namespace ladder::library;

ladder_peak ladder_peak_defaults() { return kForm.defaults(); }

ladder_status ladder_peak_plan(ladder_plan** plan, ladder_place place, const ladder_peak* problem) {
  return make_plan<PeakPlan>(plan, place, problem);
}

ladder_status ladder_peak_run(ladder_plan* plan, const float* planes, const int64_t* index,
                              float* peaks, ladder_stream stream) {
  return run_plan<PeakPlan>(plan, planes, index, peaks, stream);
}
