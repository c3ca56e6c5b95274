#include "ladder/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <ranges>

#include "core/text.hpp"

namespace ladder {
namespace {

[[noreturn]] void refuse(const Parameter& parameter, const std::string& rule,
                         const std::string& text) {
  throw InputError(fmt::format("'{}' must be {}, not '{}'", parameter.name, rule, text));
}

/// Integers go through a double as well, so that 1e6 is one.
template <class Number>
Number parse_number(const Parameter& parameter, const std::string& text) {
  const char* const end = text.data() + text.size();
  double number = 0;
  const bool plus = text.starts_with('+') && !text.starts_with("+-");
  const auto [stop, error] = std::from_chars(text.data() + plus, end, number);
  const bool finite = error == std::errc{} && stop == end && std::isfinite(number);
  if (std::is_integral_v<Number> &&
      !(finite && number == std::trunc(number) && std::abs(number) < 0x1p53)) {
    refuse(parameter, "a whole number below 2^53", text);
  }
  if (!finite) refuse(parameter, "a finite number", text);
  if (number < parameter.minimum) {
    refuse(parameter, fmt::format("at least {}", parameter.minimum), text);
  }
  if (number > parameter.maximum) {
    refuse(parameter, fmt::format("at most {}", parameter.maximum), text);
  }
  return static_cast<Number>(number);
}

template <class T>
constexpr bool kIsTriple = std::is_same_v<T, Integers> || std::is_same_v<T, Reals>;

template <class T>
const T& get(const Parameters& parameters, const std::string& name, const char* kind) {
  if (const T* value = std::get_if<T>(&parameters.at(name))) return *value;
  throw InputError(fmt::format("parameter '{}' is not {}", name, kind));
}

}  // namespace

std::string to_string(const Value& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (kIsTriple<T>) {
          return fmt::format("{}", fmt::join(held, ","));
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

Value Parameter::parse(const std::string& text) const {
  if (!choices.empty() && !contains(choices, text)) refuse(*this, "one of " + join(choices), text);
  return std::visit(
      [&]<class T>(const T&) -> Value {
        if constexpr (std::is_same_v<T, std::string>) {
          return text;
        } else if constexpr (kIsTriple<T>) {
          const std::vector<std::string> parts = split(text, ',');
          if (parts.size() != 1 && parts.size() != 3) refuse(*this, "one number or x,y,z", text);
          T triple;
          for (std::size_t axis = 0; axis < 3; ++axis) {
            triple[axis] = parse_number<typename T::value_type>(*this, parts[axis % parts.size()]);
          }
          return triple;
        } else {
          return parse_number<T>(*this, text);
        }
      },
      value);
}

Parameter knob(std::string name, Value value, std::vector<Value> values, std::string help) {
  return {.name = std::move(name),
          .value = std::move(value),
          .help = std::move(help),
          .values = std::move(values)};
}

Parameter generator_choice(std::string name, std::string help, std::vector<std::string> choices) {
  Value first = choices.front();
  return {.name = std::move(name),
          .value = std::move(first),
          .help = std::move(help),
          .choices = std::move(choices),
          .generator_only = true};
}

Parameters::Parameters(std::initializer_list<std::pair<const std::string, Value>> values)
    : values_(values) {}

bool Parameters::contains(const std::string& name) const { return values_.contains(name); }

void Parameters::set(const std::string& name, Value value) { values_[name] = std::move(value); }

Parameters Parameters::with(const Parameters& more) const {
  Parameters both = *this;
  for (const auto& [name, value] : more) both.set(name, value);
  return both;
}

const Value& Parameters::at(const std::string& name) const {
  if (const auto found = values_.find(name); found != values_.end()) return found->second;
  throw unknown_name("parameter", name,
                     values_ | std::views::keys | std::ranges::to<std::vector>());
}

std::int64_t Parameters::integer(const std::string& name) const {
  return get<std::int64_t>(*this, name, "a whole number");
}

double Parameters::real(const std::string& name) const {
  if (std::holds_alternative<std::int64_t>(at(name))) return static_cast<double>(integer(name));
  return get<double>(*this, name, "a number");
}

const std::string& Parameters::text(const std::string& name) const {
  return get<std::string>(*this, name, "text");
}

Integers Parameters::integers(const std::string& name) const {
  return get<Integers>(*this, name, "a triple of whole numbers");
}

Reals Parameters::reals(const std::string& name) const {
  return get<Reals>(*this, name, "a triple of real numbers");
}

}  // namespace ladder
