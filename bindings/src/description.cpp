#include "description.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace ladder::library {
namespace {

constexpr std::int64_t kUnset = -1;

int count_of(const Parameter& parameter) {
  const bool triple = std::holds_alternative<Integers>(parameter.value) ||
                      std::holds_alternative<Reals>(parameter.value);
  return triple ? 3 : 1;
}

void write_default(const Field& field, const Parameter& parameter) {
  std::visit(
      [&]<class T>(const T& value) {
        if constexpr (std::is_same_v<T, std::string>) {
          const auto& choices = parameter.choices;
          *std::get<int*>(field.place) = std::ranges::find(choices, value) - choices.begin();
        } else if constexpr (std::is_arithmetic_v<T>) {
          *std::get<T*>(field.place) = value;
        } else {
          std::ranges::copy(value, std::get<typename T::value_type*>(field.place));
        }
      },
      parameter.value);
  if (field.is_size) std::fill_n(std::get<std::int64_t*>(field.place), count_of(parameter), kUnset);
}

/// As `--set` would take it.
std::string text_of(const Field& field, const Parameter& parameter) {
  return std::visit(
      [&]<class T>(const T* place) {
        if constexpr (std::is_same_v<T, int>) {
          const bool known = *place >= 0 && *place < std::ssize(parameter.choices);
          return known ? parameter.choices[*place] : std::to_string(*place);
        } else if (count_of(parameter) == 1) {
          return to_string(Value(*place));
        } else {
          return to_string(Value(std::array{place[0], place[1], place[2]}));
        }
      },
      field.place);
}

}  // namespace

void write_defaults(const std::vector<Field>& fields, const std::vector<Parameter>& declared) {
  for (const Field& field : fields) write_default(field, named(declared, field.name, "parameter"));
}

Parameters read_fields(const std::vector<Field>& fields, const std::vector<Parameter>& declared) {
  Parameters parameters;
  for (const Parameter& parameter : declared) parameters.set(parameter.name, parameter.value);
  for (const Field& field : fields) {
    const Parameter& parameter = named(declared, field.name, "parameter");
    parameters.set(field.name, parameter.parse(text_of(field, parameter)));
  }
  return parameters;
}

}  // namespace ladder::library
