#include "callback.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace ladder::python {

void throw_for_harness(const nb::python_error& error) {
  const nb::module_ errors = nb::module_::import_("ladder._errors");
  const auto text = nb::cast<std::string>(errors.attr("describe")(error.value()));
  if (error.matches(errors.attr("InputError"))) throw InputError(text);
  if (error.matches(errors.attr("Unsupported"))) throw Unsupported(text);
  throw VariantError(text);
}

nb::dict to_python(const Parameters& parameters) {
  nb::dict values;
  for (const auto& [name, value] : parameters) {
    const nb::object object = nb::cast(static_cast<const Value::variant&>(value));
    values[name.c_str()] = nb::isinstance<nb::list>(object) ? nb::tuple(object) : object;
  }
  return values;
}

Value value_of(nb::handle value) {
  Value result;
  if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
  if (nb::try_cast(value, static_cast<Value::variant&>(result))) return result;
  throw InputError(std::string(nb::repr(value).c_str()) +
                   " is no number, text or triple of numbers");
}

Parameters parameters_of(nb::handle dictionary) {
  Parameters parameters;
  for (const auto& [name, value] : nb::cast<nb::dict>(dictionary))
    parameters.set(nb::cast<std::string>(name), value_of(value));
  return parameters;
}

std::vector<Parameter> declared_parameters(nb::handle dictionary) {
  std::vector<Parameter> parameters;
  for (const auto& [name, declared] : nb::cast<nb::dict>(dictionary)) {
    Parameter parameter{.name = nb::cast<std::string>(name),
                        .value = value_of(declared.attr("default")),
                        .help = attribute<std::string>(declared, "help"),
                        .choices = attribute<std::vector<std::string>>(declared, "choices"),
                        .minimum = attribute<double>(declared, "minimum"),
                        .maximum = attribute<double>(declared, "maximum")};
    for (const nb::handle value : declared.attr("values"))
      parameter.values.push_back(value_of(value));
    parameters.push_back(std::move(parameter));
  }
  return parameters;
}

}  // namespace ladder::python
