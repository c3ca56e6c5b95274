// ladder._kernels: the C library as it is, with addresses for its arrays and exceptions for its
// statuses. ladder/kernels.py makes it safe.
#include "ladder/kernels.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "repeat.hpp"

namespace nb = nanobind;

namespace {

void check(ladder_status status) {
  if (status == LADDER_OK) return;
  const char* const kind = status == LADDER_BAD_INPUT ? "InputError"
                           : status == LADDER_FAILED  ? "CudaError"
                                                      : "Unsupported";
  PyErr_SetString(nb::module_::import_("ladder._errors").attr(kind).ptr(), ladder_message());
  throw nb::python_error();
}

struct Plan {
  std::unique_ptr<ladder_plan, decltype(&ladder_destroy)> plan;
};

/// Python has pointers only as numbers.
template <class T>
using FromPython = std::conditional_t<std::is_pointer_v<T>, std::uintptr_t, T>;

template <class Function>
ladder_status unlocked(const Function& function) {
  const nb::gil_scoped_release others_may_run;
  return function();
}

template <class Description, class... Fixed>
auto planner(ladder_status (*make)(ladder_plan**, ladder_place, const Description*, Fixed...)) {
  return [make](const Description& description, int place, FromPython<Fixed>... fixed) {
    ladder_plan* plan = nullptr;
    check(unlocked([&] {
      return make(&plan, static_cast<ladder_place>(place), &description,
                  std::bit_cast<Fixed>(fixed)...);
    }));
    return Plan{{plan, ladder_destroy}};
  };
}

template <class... Arguments>
auto runner(ladder_status (*run)(ladder_plan*, Arguments...)) {
  return [run](const Plan& plan, FromPython<Arguments>... arguments) {
    check(unlocked([&] { return run(plan.plan.get(), std::bit_cast<Arguments>(arguments)...); }));
  };
}

/// A description, which starts from the library's defaults.
template <class Description>
class Fields {
 public:
  Fields(nb::module_& module, const char* name, Description (*defaults)()) : type_(module, name) {
    type_.def("__init__", [defaults](Description* self) { new (self) Description(defaults()); });
  }

  template <class T>
  Fields& operator()(const char* name, T Description::* field) {
    type_.def_rw(name, field);
    return *this;
  }

  template <class T>
  Fields& operator()(const char* name, T (Description::*field)[3]) {
    type_.def_prop_rw(
        name, [field](const Description& self) { return std::to_array(self.*field); },
        [field](Description& self, const std::array<T, 3>& triple) {
          std::ranges::copy(triple, self.*field);
        });
    return *this;
  }

  template <class Function>
  Fields& method(const char* name, Function function) {
    type_.def(name, function);
    return *this;
  }

 private:
  nb::class_<Description> type_;
};

}  // namespace

NB_MODULE(_kernels, module) {
  nb::set_leak_warnings(false);
  ladder::python::bind_repeat(module);
  nb::class_<Plan>(module, "Plan")
      .def_prop_ro("summary", [](const Plan& self) { return ladder_summary(self.plan.get()); })
      .def_prop_ro("dt", [](const Plan& self) { return ladder_bioheat_dt(self.plan.get()); })
      .def_prop_ro("length",
                   [](const Plan& self) { return ladder_overlap_add_length(self.plan.get()); })
      .def("peak", runner(ladder_peak_run))
      .def("fourier", runner(ladder_fourier_run))
      .def("fourier_double", runner(ladder_fourier_run_double))
      .def("bioheat", runner(ladder_bioheat_run))
      .def("overlap_add", runner(ladder_overlap_add_run))
      .def("teukolsky", runner(ladder_teukolsky_run));

  using P = ladder_peak;
  Fields(module, "Peak", ladder_peak_defaults)("n", &P::n)("h", &P::h)("w", &P::w)("fit", &P::fit)(
      "has_index", &P::has_index)
      .method("plan", planner(ladder_peak_plan));
  using F = ladder_fourier;
  Fields(module, "Fourier", ladder_fourier_defaults)("n", &F::n)("grid", &F::grid)(
      "kmin", &F::kmin)("kstep", &F::kstep)("tolerance", &F::tolerance)(
      "double_points", &F::double_points)("has_weights", &F::has_weights)
      .method("plan", planner(ladder_fourier_plan));
  using B = ladder_bioheat;
  Fields(module, "Bioheat", ladder_bioheat_defaults)("grid", &B::grid)("media", &B::media)(
      "steps", &B::steps)("spacing", &B::spacing)("dt", &B::dt)("blood", &B::blood)
      .method("plan", planner(ladder_bioheat_plan_int32));
  using O = ladder_overlap_add;
  Fields(module, "OverlapAdd", ladder_overlap_add_defaults)("A", &O::A)("B", &O::B)("C", &O::C)(
      "E", &O::E)("R", &O::R)("hop", &O::hop)("z_step", &O::z_step)
      .method("plan", planner(ladder_overlap_add_plan));
  using T = ladder_teukolsky;
  Fields(module, "Teukolsky", ladder_teukolsky_defaults)("steps", &T::steps)("nth", &T::nth)(
      "nr", &T::nr)("grid", &T::grid)("mm", &T::mm)("M", &T::M)("a", &T::a)("nmu", &T::nmu)(
      "E", &T::E)("lz", &T::lz)("wr", &T::wr)("wt", &T::wt)
      .method("plan", planner(ladder_teukolsky_plan));
}
