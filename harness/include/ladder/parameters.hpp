#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace ladder {

/// Triples are in x, y, z order.
using Integers = std::array<std::int64_t, 3>;
using Reals = std::array<double, 3>;

/// Not a plain variant, since before CUDA 12.9 nvcc cannot decide which of the first two an int is.
struct Value : std::variant<std::int64_t, double, std::string, Integers, Reals> {
  Value() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  template <std::integral Number>
  Value(Number number) : variant(std::in_place_index<0>, number) {}
  Value(double number) : variant(std::in_place_index<1>, number) {}
  Value(const char* text) : variant(std::in_place_index<2>, text) {}
  Value(std::string text) : variant(std::in_place_index<2>, std::move(text)) {}
  Value(Integers triple) : variant(std::in_place_index<3>, triple) {}
  Value(Reals triple) : variant(std::in_place_index<4>, triple) {}
  // NOLINTEND(google-explicit-constructor)
};

/// The text that `--set` would take for this value.
std::string to_string(const Value& value);

/// A setting of a problem, or a knob of a variant. Its default fixes its type.
struct Parameter {
  std::string name;
  Value value;
  std::string help = {};
  std::vector<std::string> choices = {};
  double minimum = -std::numeric_limits<double>::infinity();
  double maximum = std::numeric_limits<double>::infinity();
  /// It only steers the generation of inputs, so it does not apply to a user's files.
  bool generator_only = false;
  /// For a knob: what `ladder tune` tries. The default is its choices.
  std::vector<Value> values = {};

  /// Throws InputError if `text` is not a valid value.
  Value parse(const std::string& text) const;
};

/// A knob with its default, and the values that `ladder tune` tries.
Parameter knob(std::string name, Value value, std::vector<Value> values, std::string help = {});

/// A parameter that picks how inputs are generated. The first choice is the default.
Parameter generator_choice(std::string name, std::string help, std::vector<std::string> choices);

/// Values by name. The getters throw InputError for an unknown name or another type.
class Parameters {
 public:
  Parameters() = default;
  Parameters(std::initializer_list<std::pair<const std::string, Value>> values);

  std::int64_t integer(const std::string& name) const;
  double real(const std::string& name) const;
  const std::string& text(const std::string& name) const;
  Integers integers(const std::string& name) const;
  Reals reals(const std::string& name) const;

  const Value& at(const std::string& name) const;
  bool contains(const std::string& name) const;
  void set(const std::string& name, Value value);
  void erase(const std::string& name) { values_.erase(name); }
  /// These values, overridden by those of `more`.
  Parameters with(const Parameters& more) const;
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  std::map<std::string, Value> values_;
};

}  // namespace ladder
