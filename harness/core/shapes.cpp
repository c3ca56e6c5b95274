#include "core/shapes.hpp"

#include <fmt/format.h>

#include "core/expression.hpp"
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

std::int64_t value_of(const std::string& text, const Parameters& parameters) {
  const ExtentName name(text);
  return name.axis < 0 ? parameters.integer(name.parameter)
                       : parameters.integers(name.parameter)[name.axis];
}

/// A parameter's name may hold a '-', and is then no expression.
template <class ValueOf>
std::int64_t evaluate_extent(const std::string& text, const Parameters& parameters,
                             const ValueOf& value) {
  const bool is_name =
      parameters.contains(text) || (text.size() > 2 && text.rbegin()[1] == '.' &&
                                    parameters.contains(text.substr(0, text.size() - 2)));
  return is_name ? value(text) : evaluate(text, value);
}

std::vector<std::string> names_in(const Extent& extent, const Parameters& parameters) {
  std::vector<std::string> names;
  if (const auto* text = std::get_if<std::string>(&extent)) {
    evaluate_extent(*text, parameters, [&](const std::string& name) {
      if (!contains(names, name)) names.push_back(name);
      // One that `settle` derives has no value yet.
      return parameters.contains(ExtentName(name).parameter) ? value_of(name, parameters) : 1;
    });
  }
  return names;
}

/// The least value of `unknown` that gives the extent, if the extent grows with it.
std::int64_t solve_for(const std::string& unknown, const std::string& text, std::int64_t extent,
                       const Parameters& parameters) {
  if (text == unknown) return extent;
  const auto falls_short = [&](std::int64_t guess) {
    const auto value = [&](const std::string& name) {
      return name == unknown ? guess : value_of(name, parameters);
    };
    return evaluate_extent(text, parameters, value) < extent;
  };
  std::int64_t enough = 1;
  while (enough < std::int64_t{1} << 53 && falls_short(enough)) enough *= 2;
  std::int64_t too_little = -1;
  while (enough - too_little > 1) {
    const std::int64_t middle = (too_little + enough) / 2;
    (falls_short(middle) ? too_little : enough) = middle;
  }
  return enough;
}

}  // namespace

Shape resolve(const std::vector<Extent>& extents, const Parameters& parameters) {
  Shape shape;
  const auto value = [&](const std::string& name) { return value_of(name, parameters); };
  for (const Extent& extent : extents) {
    const auto* text = std::get_if<std::string>(&extent);
    shape.push_back(text ? evaluate_extent(*text, parameters, value)
                         : std::get<std::int64_t>(extent));
    if (text != nullptr && shape.back() < 0)
      throw InputError(fmt::format("the extent '{}' comes to {}", *text, shape.back()));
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
  std::vector<std::string> solved;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    std::vector<std::string> unknown = names_in(input.shape[i], instance.parameters);
    std::erase_if(unknown, [&](const std::string& name) {
      return instance.given.contains(ExtentName(name).parameter) || contains(solved, name);
    });
    if (unknown.empty()) continue;
    const auto& text = std::get<std::string>(input.shape[i]);
    // Several values would fit, and the wrong one would be a silent guess.
    if (unknown.size() > 1 || contains(text, '/')) {
      throw InputError(fmt::format("its shape does not tell what {} is: add --set {}=N",
                                   unknown.back(), ExtentName(unknown.back()).parameter));
    }
    solved.push_back(unknown.front());
    const ExtentName name(unknown.front());
    const std::int64_t found = solve_for(unknown.front(), text, shape[i], instance.parameters);
    Value value = found;
    if (name.axis >= 0) {
      Integers triple = instance.parameters.integers(name.parameter);
      triple[name.axis] = found;
      value = triple;
    }
    const Parameter& parameter = named(problem.parameters, name.parameter, "parameter");
    instance.parameters.set(parameter.name, parameter.parse(to_string(value)));
    adopted.insert(parameter.name);
  }
  instance.given.merge(adopted);
  const Shape expected = resolve(input.shape, instance.parameters);
  if (shape == expected) return;
  const bool is_reversed = std::equal(shape.rbegin(), shape.rend(), expected.begin());
  throw misshapen(
      ", here " + to_string(expected) +
      (is_reversed ? "; its axes are in the reverse order, so save its transpose" : ""));
}

std::vector<const Parameter*> size_parameters(const Problem& problem) {
  std::vector<const Parameter*> sizes;
  Parameters defaults;
  for (const Parameter& parameter : problem.parameters)
    defaults.set(parameter.name, parameter.value);
  const auto collect = [&](const std::vector<Extent>& extents) {
    for (const Extent& extent : extents) {
      for (const std::string& name : names_in(extent, defaults)) {
        const Parameter* parameter = find_named(problem.parameters, ExtentName(name).parameter);
        if (parameter != nullptr && !contains(sizes, parameter)) sizes.push_back(parameter);
      }
    }
  };
  for (const Input& input : problem.inputs) collect(input.shape);
  for (const Output& output : problem.outputs) collect(output.shape);
  return sizes;
}

}  // namespace ladder
