#include "core/shapes.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace ladder {
namespace {

/// "grid.z" is the parameter "grid" and axis 2; "n" has no axis.
struct ExtentName {
  explicit ExtentName(const std::string& text) : parameter(text.substr(0, text.find('.'))) {
    if (parameter == text) return;
    const std::string suffix = text.substr(parameter.size());
    if (suffix != ".x" && suffix != ".y" && suffix != ".z") {
      throw InputError("the extent '" + text + "' must end in .x, .y or .z");
    }
    axis = suffix[1] - 'x';
  }

  std::string parameter;
  int axis = -1;
};

}  // namespace

Shape resolve(const std::vector<Extent>& extents, const Parameters& parameters) {
  Shape shape;
  for (const Extent& extent : extents) {
    if (const auto* constant = std::get_if<std::int64_t>(&extent)) {
      shape.push_back(*constant);
      continue;
    }
    const ExtentName name(std::get<std::string>(extent));
    shape.push_back(name.axis < 0 ? parameters.integer(name.parameter)
                                  : parameters.integers(name.parameter)[name.axis]);
  }
  return shape;
}

std::string to_string(const std::vector<Extent>& extents) {
  std::vector<std::string> parts;
  parts.reserve(extents.size());
  for (const Extent& extent : extents) {
    parts.push_back(std::visit([](const auto& held) { return fmt::to_string(held); }, extent));
  }
  return "[" + join(parts) + "]";
}

void adopt_shape(const Problem& problem, const Input& input, const Shape& shape,
                 Instance& instance) {
  const auto misshapen = [&](const std::string& more) {
    return InputError(fmt::format("its shape is {}, but '{}' must be {}{}", to_string(shape),
                                  input.name, to_string(input.shape), more));
  };
  if (shape.size() != input.shape.size()) throw misshapen("");

  std::set<std::string> adopted;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (!std::holds_alternative<std::string>(input.shape[i])) continue;
    const ExtentName name(std::get<std::string>(input.shape[i]));
    if (instance.given.contains(name.parameter)) continue;
    Value value = shape[i];
    if (name.axis >= 0) {
      Integers triple = instance.parameters.integers(name.parameter);
      triple[name.axis] = shape[i];
      value = triple;
    }
    const Parameter& parameter = named(problem.parameters, name.parameter, "parameter");
    instance.parameters.set(parameter.name, parameter.parse(to_string(value)));
    adopted.insert(parameter.name);
  }
  instance.given.merge(adopted);
  const Shape expected = resolve(input.shape, instance.parameters);
  if (shape != expected) throw misshapen(", here " + to_string(expected));
}

std::vector<const Parameter*> size_parameters(const Problem& problem) {
  std::vector<const Parameter*> sizes;
  const auto collect = [&](const std::vector<Extent>& extents) {
    for (const Extent& extent : extents) {
      const auto* text = std::get_if<std::string>(&extent);
      if (text == nullptr) continue;
      const Parameter* parameter = find_named(problem.parameters, ExtentName(*text).parameter);
      if (parameter != nullptr && !contains(sizes, parameter)) sizes.push_back(parameter);
    }
  };
  for (const Input& input : problem.inputs) collect(input.shape);
  for (const Output& output : problem.outputs) collect(output.shape);
  return sizes;
}

}  // namespace ladder
