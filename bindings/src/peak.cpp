#include "description.hpp"
#include "plan.hpp"
#include "problems/peak/domain.hpp"
#include "variants/peak/parts/solvers.hpp"

namespace ladder::library {
namespace {

std::vector<Field> fields(ladder_peak& d) {
  return {size_field("n", &d.n), size_field("h", &d.h), size_field("w", &d.w), {"fit", &d.fit}};
}
constexpr FieldMap<ladder_peak> kFieldMap{fields, peak::parameters};

class PeakPlan final : public Plan<peak::Args> {
 public:
  PeakPlan(ladder_place place, const ladder_peak& d)
      : Plan(place, kFieldMap.read(d), peak::inputs(), peak::outputs()) {
    peak::require_valid_sizes(instance_);
    // Planes of odd sizes start anywhere, so the kernels expect no alignment of them.
    add_input("planes", args_.planes.data, {.alignment = sizeof(float)});
    add_input("index", args_.index.data,
              {.alignment = sizeof(std::int64_t), .present = d.has_index != 0});
    add_output("peaks", args_.peaks);
    prepare();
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

ladder_peak ladder_peak_defaults() { return kFieldMap.defaults(); }

ladder_status ladder_peak_plan(ladder_plan** plan, ladder_place place, const ladder_peak* problem) {
  return make_plan<PeakPlan>(plan, place, problem);
}

ladder_status ladder_peak_run(ladder_plan* plan, const float* planes, const int64_t* index,
                              float* peaks, ladder_stream stream) {
  return run_plan<PeakPlan>(plan, planes, index, peaks, stream);
}
