#include "description.hpp"
#include "plan.hpp"
#include "problems/overlap_add/domain.hpp"
#include "variants/overlap_add/parts/solvers.hpp"

namespace ladder::library {
namespace {

std::vector<Field> fields(ladder_overlap_add& d) {
  return {size_field("A", &d.A), size_field("B", &d.B), size_field("C", &d.C),
          size_field("E", &d.E), size_field("R", &d.R), {"hop", &d.hop},
          {"z_step", &d.z_step}};
}
constexpr FieldMap<ladder_overlap_add> kFieldMap{fields, overlap_add::parameters};

class OverlapAddPlan final : public Plan<overlap_add::Args> {
 public:
  OverlapAddPlan(ladder_place place, const ladder_overlap_add& d, const void* y)
      : Plan(place, kFieldMap.read(d), overlap_add::inputs(), overlap_add::outputs()) {
    overlap_add::settle_sizes(instance_);
    copy_input("y", y);
    largest_tap_ = overlap_add::largest_tap(instance_);
    add_input("y", args_.y);
    add_input("z", args_.z);
    add_output("x", args_.x);
    prepare();
  }

  void run(const void* z, void* x, Stream stream) {
    Plan::run({z, x}, stream, [&] {
      if (!on_host(0)) return;
      overlap_add::require_valid_samples(args_, static_cast<const float*>(z), largest_tap_);
    });
  }

 private:
  double largest_tap_;
};

}  // namespace
}  // namespace ladder::library

using namespace ladder::library;

ladder_overlap_add ladder_overlap_add_defaults() { return kFieldMap.defaults(); }

ladder_status ladder_overlap_add_plan(ladder_plan** plan, ladder_place place,
                                      const ladder_overlap_add* problem, const void* y) {
  return make_plan<OverlapAddPlan>(plan, place, problem, y);
}

int64_t ladder_overlap_add_length(const ladder_plan* plan) {
  const auto* typed = dynamic_cast<const OverlapAddPlan*>(plan);
  return typed == nullptr ? -1 : typed->args().length;
}

ladder_status ladder_overlap_add_run(ladder_plan* plan, const void* z, void* x,
                                     ladder_stream stream) {
  return run_plan<OverlapAddPlan>(plan, z, x, stream);
}
