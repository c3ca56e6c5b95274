#include "description.hpp"
#include "plan.hpp"
#include "problems/teukolsky/domain.hpp"
#include "variants/teukolsky/parts/solvers.hpp"

namespace ladder::library {
namespace {

using Particle = teukolsky::Particle<double>;
static_assert(sizeof(ladder_particle) == sizeof(Particle));

std::vector<Field> fields(ladder_teukolsky& d) {
  return {size_field("steps", &d.steps),
          size_field("nth", &d.nth),
          size_field("nr", &d.nr),
          size_field("grid", &d.grid),
          {"mm", &d.mm},
          {"M", &d.M},
          {"a", &d.a},
          {"nmu", &d.nmu},
          {"E", &d.E},
          {"lz", &d.lz},
          {"wr", &d.wr},
          {"wt", &d.wt}};
}
constexpr FieldMap<ladder_teukolsky> kFieldMap{fields, teukolsky::parameters};

class TeukolskyPlan final : public Plan<teukolsky::Args> {
 public:
  TeukolskyPlan(ladder_place place, const ladder_teukolsky& d, const double* r)
      : Plan(place, kFieldMap.read(d), teukolsky::inputs(), teukolsky::outputs()) {
    teukolsky::require_valid_constants(instance_);
    teukolsky::require_valid_window(instance_, 0, d.nr, d.grid);
    copy_input("r", r);
    teukolsky::require_valid_radii(instance_);

    // `first` comes by value, so that input stays absent.
    add_input("r", args_.r.data);
    add_input("orbit", args_.orbit, {.alignment = sizeof(double)});
    add_input("th", args_.th, {.alignment = sizeof(double)});
    add_output("source", args_.source);
    prepare();
  }

  void run(const ladder_particle* orbit, const double* th, std::int64_t first, void* source,
           Stream stream) {
    Plan::run({orbit, th, source}, stream, [&] {
      teukolsky::require_valid_window(instance_, first, args_.nr, args_.r.size);
      args_.default_first = first;
      const std::span steps(reinterpret_cast<const Particle*>(orbit), on_host(0) ? args_.steps : 0);
      teukolsky::require_valid_orbit(instance_, args_.constants, steps);
      if (on_host(1)) teukolsky::require_valid_angles(instance_, {th, args_.nth});
    });
  }
};

}  // namespace
}  // namespace ladder::library

using namespace ladder::library;

ladder_teukolsky ladder_teukolsky_defaults() { return kFieldMap.defaults(); }

ladder_status ladder_teukolsky_plan(ladder_plan** plan, ladder_place place,
                                    const ladder_teukolsky* problem, const double* r) {
  return make_plan<TeukolskyPlan>(plan, place, problem, r);
}

ladder_status ladder_teukolsky_run(ladder_plan* plan, const ladder_particle* orbit,
                                   const double* th, int64_t first, void* source,
                                   ladder_stream stream) {
  return run_plan<TeukolskyPlan>(plan, orbit, th, first, source, stream);
}
