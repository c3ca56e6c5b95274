#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "array.hpp"
#include "callback.hpp"
#include "core/default_inputs.hpp"
#include "core/shapes.hpp"
#include "core/text.hpp"
#include "declarations.hpp"

namespace ladder::python {
namespace {

using SharedArrays = std::map<std::string, SharedArray>;

/// Copies that the study's code is free to change, with their floats in double precision.
SharedArrays widened(const Arrays& arrays) {
  SharedArrays copies;
  for (const auto& [name, array] : arrays) {
    const Type type = array.type();
    const Type wide = type.kind == 'c'                        ? type_of<std::complex<double>>
                      : type.is_integer() || type.kind == 'b' ? type
                                                              : type_of<double>;
    copies[name] = {type == wide ? array.clone() : array.converted(wide)};
  }
  return copies;
}

/// `result` has, by name, a `ladder.Array` and the object that owns its memory.
Arrays copies_of(const nb::object& result) {
  Arrays arrays;
  for (const auto& [name, pair] : nb::cast<nb::dict>(result))
    arrays[nb::cast<std::string>(name)] = nb::cast<const SharedArray&>(pair[0]).array.clone();
  return arrays;
}

/// The harness asks only for the number of elements, and would take a transpose for the answer.
void require_shape(const Output& output, const Arrays& answers, const Instance& instance) {
  if (!answers.contains(output.name) || !output.length.empty()) return;
  const Shape &given = answers.at(output.name).shape(),
              declared = resolve(output.shape, instance.parameters);
  Shape given_axes = given, declared_axes = declared;
  for (Shape* axes : {&given_axes, &declared_axes}) std::erase(*axes, 1);
  if (given_axes == declared_axes) return;
  throw InputError("the reference gives '" + output.name + "' the shape " + to_string(given) +
                   ", not " + to_string(declared));
}

Type type_of_array(nb::handle declared, const std::string& element) {
  const auto own = attribute<std::optional<std::string>>(declared, "dtype");
  return type_named(own.value_or(element.empty() ? "float32" : element));
}

void add_arrays(const nb::object& declared, const std::string& element, Problem& problem) {
  for (const auto& [name, array] : attribute<nb::dict>(declared, "inputs")) {
    Input input{.name = nb::cast<std::string>(name),
                .types = {type_of_array(array, element)},
                .shape = attribute<std::vector<Extent>>(array, "shape"),
                .fixed = attribute<bool>(array, "fixed")};
    if (const auto range = attribute<std::optional<std::pair<double, double>>>(array, "range"))
      input.range = {range->first, range->second};
    problem.inputs.push_back(std::move(input));
  }
  for (const auto& [name, array] : attribute<nb::dict>(declared, "outputs")) {
    problem.outputs.push_back({.name = nb::cast<std::string>(name),
                               .type = type_of_array(array, element),
                               .shape = attribute<std::vector<Extent>>(array, "shape"),
                               .in_place = attribute<bool>(array, "in_place"),
                               .constant = attribute<bool>(array, "constant"),
                               .length = attribute<std::string>(array, "length"),
                               .any_order = attribute<bool>(array, "any_order")});
  }
}

void add_functions(const nb::object& declared, Problem& problem) {
  const auto functions = attribute<nb::dict>(declared, "_functions");
  if (functions.contains("generator")) {
    problem.generate = [plain = problem,
                        function = kept(functions["generator"])](Instance& instance) {
      for (const auto& [name, array] :
           copies_of(call(function, to_python(instance.parameters), instance.seed)))
        instance.inputs[name] = array.converted(named(plain.inputs, name, "input").types.front());
      generate_inputs(plain, Pattern::uniform, instance);
    };
  }
  if (functions.contains("reference")) {
    const auto outputs = functions.contains("compare") ? std::vector<Output>() : problem.outputs;
    problem.reference = [outputs,
                         function = kept(functions["reference"])](const Instance& instance) {
      try {
        Arrays answers =
            copies_of(call(function, to_python(instance.parameters), widened(instance.inputs)));
        for (const Output& output : outputs) require_shape(output, answers, instance);
        return answers;
      } catch (const VariantError& error) {
        throw std::runtime_error("its reference" +
                                 std::string(error.what()).substr(std::strlen("it")));
      }
    };
  }
  if (functions.contains("compare")) {
    problem.compare = [function = kept(functions["compare"])](
                          const Instance& instance, const Arrays& outputs, const Arrays& answers) {
      const auto [error, tolerance] = nb::cast<std::pair<double, double>>(
          call(function, to_python(instance.parameters), widened(instance.inputs), widened(outputs),
               widened(answers)));
      return Comparison{error, tolerance};
    };
  }
  if (functions.contains("work")) {
    problem.work = [function = kept(functions["work"]),
                    unit = attribute<std::string>(declared, "unit")](const Instance& instance) {
      return Work{nb::cast<double>(call(function, to_python(instance.parameters))), unit};
    };
  }
}

}  // namespace

Problem problem_from(const nb::object& declared, const std::string& type) {
  Problem problem{.name = attribute<std::string>(declared, "name"),
                  .summary = attribute<std::string>(declared, "summary"),
                  .parameters = declared_parameters(declared.attr("parameters")),
                  .trusted_variant = attribute<std::string>(declared, "trusted_variant"),
                  .tolerance = {attribute<std::optional<double>>(declared, "absolute_tolerance"),
                                attribute<std::optional<double>>(declared, "relative_tolerance")},
                  // A Python reference can depend on any module or file.
                  .keeps_answers = false};
  if (!type.empty()) problem.element = type_named(type);
  add_arrays(declared, type, problem);
  const auto clock = static_cast<Clock>(attribute<int>(declared, "_clock"));
  for (const auto& [name, parameters] : attribute<nb::dict>(declared, "cases"))
    problem.cases.push_back({.name = nb::cast<std::string>(name),
                             .parameters = parameters_of(parameters),
                             .clock = clock});
  add_functions(declared, problem);
  return problem;
}

}  // namespace ladder::python
