#include <cmath>

#include "description.hpp"
#include "plan.hpp"
#include "problems/bioheat/domain.hpp"
#include "problems/bioheat/tissue_rows.hpp"
#include "variants/bioheat/parts/solvers.hpp"

namespace ladder::library {
namespace {

std::vector<Field> fields(ladder_bioheat& d) {
  return {size_field("grid", d.grid),
          size_field("media", &d.media),
          {"steps", &d.steps},
          {"spacing", d.spacing},
          {"dt", &d.dt},
          {"blood", &d.blood}};
}
constexpr FieldMap<ladder_bioheat> kFieldMap{fields, bioheat::parameters};

/// `structs` holds the bytes of ladder_tissues.
Array table_of(const Array& structs) {
  const auto* first = reinterpret_cast<const ladder_tissue*>(structs.data());
  const std::int64_t count = structs.shape()[0];
  std::vector<double> table;
  for (const ladder_tissue& tissue : View<const ladder_tissue>{first, count}) {
    table.insert(table.end(),
                 {static_cast<double>(tissue.label), tissue.density, tissue.specific_heat,
                  tissue.conductivity, tissue.perfusion, static_cast<double>(tissue.fixed)});
  }
  return Array::from(std::move(table), {count, bioheat::kColumns});
}

class BioheatPlan final : public Plan<bioheat::Args> {
 public:
  template <class Label>
  BioheatPlan(ladder_place place, const ladder_bioheat& d, const Label* labels,
              const ladder_tissue* tissues)
      : Plan(place, kFieldMap.read(d), bioheat::inputs(), bioheat::outputs()) {
    bioheat::require_sound_grid(instance_);
    copy_input("labels", labels, type_of<Label>);
    instance_.inputs["tissues"] = table_of(
        copy_of(tissues, "tissues", type_of<std::uint8_t>, {d.media, sizeof(ladder_tissue)}));
    bioheat::settle_body(instance_);

    add_input("labels", args_.labels);
    add_input("tissues", args_.tissues.data);
    add_input("temperature", args_.start,
              {.c_name = "start", .if_null = static_cast<float>(d.blood)});
    add_input("source", args_.source);
    add_input("sink", args_.sink);
    add_output("temperature", args_.temperature);
    add_output("hottest", args_.hottest, {.alignment = sizeof(float), .may_be_null = true});
    prepare();
  }

  void run(const float* start, const float* source, const float* sink, float* temperature,
           float* hottest, Stream stream) {
    Plan::run({start, source, sink, temperature, hottest}, stream, [&] {
      const std::int64_t voxels = args_.grid.size();
      if (on_host(0)) bioheat::require_in_range(instance_, "start", {start, voxels});
      if (on_host(1)) bioheat::require_in_range(instance_, "source", {source, voxels});
      if (on_host(2)) bioheat::require_in_range(instance_, "sink", {sink, voxels});
    });
  }
};

}  // namespace
}  // namespace ladder::library

using namespace ladder::library;

ladder_bioheat ladder_bioheat_defaults() { return kFieldMap.defaults(); }

ladder_status ladder_bioheat_plan(ladder_plan** plan, ladder_place place,
                                  const ladder_bioheat* problem, const uint8_t* labels,
                                  const ladder_tissue* tissues) {
  return make_plan<BioheatPlan>(plan, place, problem, labels, tissues);
}

ladder_status ladder_bioheat_plan_int32(ladder_plan** plan, ladder_place place,
                                        const ladder_bioheat* problem, const int32_t* labels,
                                        const ladder_tissue* tissues) {
  return make_plan<BioheatPlan>(plan, place, problem, labels, tissues);
}

double ladder_bioheat_dt(const ladder_plan* plan) {
  const auto* typed = dynamic_cast<const BioheatPlan*>(plan);
  return typed == nullptr ? NAN : typed->args().dt;
}

ladder_status ladder_bioheat_run(ladder_plan* plan, const float* start, const float* source,
                                 const float* sink, float* temperature, float* hottest,
                                 ladder_stream stream) {
  return run_plan<BioheatPlan>(plan, start, source, sink, temperature, hottest, stream);
}
