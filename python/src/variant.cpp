#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "array.hpp"
#include "callback.hpp"
#include "core/shapes.hpp"
#include "core/text.hpp"
#include "declarations.hpp"
#include "kernel.hpp"
#include "results/results.hpp"

namespace ladder::python {
namespace {

/// None stands for an optional input that was left out.
template <class Declared>
nb::dict arrays_of(const std::vector<Declared>& declared,
                   const std::map<std::string, Call::Slot>& slots, const Parameters& parameters,
                   bool on_card) {
  nb::dict arrays;
  for (const Declared& array : declared) {
    if (!slots.contains(array.name)) continue;  // It works in place, so it is among the outputs.
    const Call::Slot& slot = slots.at(array.name);
    arrays[array.name.c_str()] =
        slot.present
            ? nb::cast(borrowed(slot.type, resolve(array.shape, parameters), slot.data, on_card))
            : nb::none();
  }
  return arrays;
}

struct Collecting {
  Collecting() { PyGC_Enable(); }
  ~Collecting() { PyGC_Disable(); }
  Collecting(const Collecting&) = delete;
  Collecting& operator=(const Collecting&) = delete;
};

/// `launcher` is a ladder._launcher.Launcher.
Prepared prepared_from(const nb::object& launcher) {
  // Finalizers are the variant's own code, so they run only on its clock: a launch lets go of what
  // the last one returned, and the garbage collector is on for no longer than a launch.
  const auto result = std::make_shared<nb::object>();
  const auto launch = [result, function = nb::object(launcher.attr("launch"))](Stream) {
    const Collecting collecting;
    *result = call(function);
  };
  return {.bind = [launch](const Call&) { return launch; },
          .traits = {.replayed = attribute<bool>(launcher, "replayed"),
                     .software = attribute<std::vector<std::string>>(launcher, "software")},
          .before_launch = [launcher] { call(launcher.attr("before")); },
          .after_launch =
              [launcher, result](const Prepared::Deliver& deliver) {
                for (const auto& [name, address] :
                     nb::cast<nb::dict>(call(launcher.attr("after"), *result)))
                  deliver(nb::cast<std::string>(name), PyLong_AsVoidPtr(address.ptr()));
              }};
}

std::function<Flops(const Parameters&)> flops_from(const nb::dict& by_unit) {
  std::vector<std::string> keys;
  std::vector<std::pair<FlopsField, nb::handle>> counts;
  for (const ArithmeticUnit& unit : kArithmeticUnits) {
    keys.emplace_back(unit.key);
    if (by_unit.contains(unit.key)) counts.emplace_back(unit.flops, kept(by_unit[unit.key]));
  }
  for (const auto& key : nb::cast<std::vector<std::string>>(by_unit.keys())) {
    if (!contains(keys, key)) throw unknown_name("unit of flops", key, keys);
  }
  return [counts](const Parameters& parameters) {
    Flops flops;
    for (const auto& [unit, count] : counts)
      flops.*unit = nb::cast<double>(call(count, to_python(parameters)));
    return flops;
  };
}

VariantInfo info_from(const nb::object& declared) {
  VariantInfo info{.name = attribute<std::string>(declared, "name"),
                   .parent = attribute<std::string>(declared, "parent"),
                   .change = attribute<std::string>(declared, "change"),
                   .techniques = attribute<std::vector<std::string>>(declared, "techniques"),
                   .place = attribute<bool>(declared, "on_card") ? Place::gpu : Place::cpu,
                   .kind = static_cast<Kind>(attribute<int>(declared, "kind")),
                   .knobs = declared_parameters(declared.attr("knobs")),
                   .flops = flops_from(declared.attr("flops")),
                   .sources = attribute<std::vector<std::string>>(declared, "sources"),
                   .precision = static_cast<Precision>(attribute<int>(declared, "precision")),
                   .plans_on_arrays = true};
  for (const nb::handle tuning : declared.attr("tunings"))
    info.tunings.push_back(parameters_of(tuning));
  for (const auto& [parameter, multiple] :
       attribute<std::map<std::string, std::int64_t>>(declared, "needs"))
    info.needs.push_back({parameter, multiple});
  if (const nb::object constraint = declared.attr("constraint"); !constraint.is_none()) {
    info.constraint = [function = kept(constraint)](const Parameters& values) {
      return static_cast<bool>(nb::bool_(call(function, to_python(values))));
    };
  }
  for (const nb::handle kernel : attribute<nb::dict>(declared, "kernels").values()) {
    info.kernels.push_back({attribute<std::string>(kernel, "file"),
                            attribute<std::string>(kernel, "name"),
                            attribute<std::vector<std::string>>(kernel, "macros"), kernel.ptr()});
  }
  return info;
}

}  // namespace

Variant variant_from(const Module& module, const Problem& problem, const nb::object& declared) {
  const auto prepare = [&module, inputs = problem.inputs, outputs = problem.outputs,
                        declared = kept(declared)](const Call& arrays, const Setup& setup) {
    const bool on_card = attribute<bool>(declared, "on_card");
    const Collecting collecting;
    nb::dict kernels;
    for (const auto& [name, source] : attribute<nb::dict>(declared, "kernels"))
      kernels[name] = Kernel(module, setup.kernels.at(source.ptr()), setup.stream);
    return prepared_from(call(declared.attr("prepare"), to_python(arrays.parameters),
                              to_python(setup.knobs),
                              arrays_of(inputs, arrays.inputs, arrays.parameters, on_card),
                              arrays_of(outputs, arrays.outputs, arrays.parameters, on_card),
                              kernels, reinterpret_cast<std::uintptr_t>(setup.stream)));
  };
  return {info_from(declared), problem.name, attribute<std::string>(declared, "file"), prepare,
          problem.element};
}

}  // namespace ladder::python
