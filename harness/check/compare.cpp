#include "check/compare.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "ladder/errors.hpp"

namespace ladder {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Scaled so that it may reach the relative tolerance, or the absolute one if that is all there is.
template <class T>
double element_error(T output, T answer, const Tolerance& tolerance) {
  if (output == answer) return 0;
  if constexpr (std::is_integral_v<T>) {
    return kInfinity;
  } else {
    const auto is_nan = [](T value) { return std::isnan(std::abs(value)); };
    if (is_nan(output) && is_nan(answer)) return 0;
    const double scale =
        tolerance.relative > 0 ? std::abs(answer) + tolerance.absolute / tolerance.relative : 1;
    const double error = std::abs(output - answer) / scale;
    return std::isnan(error) ? kInfinity : error;
  }
}

template <class T>
std::string element_text(T value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return fmt::format("{}", value);
  } else {
    return fmt::format("{}{:+}i", value.real(), value.imag());
  }
}

template <class T>
void compare_array(const std::string& name, View<const T> output, View<const T> answer,
                   const Tolerance& tolerance, Comparison& worst) {
  double largest = 0;
#pragma omp parallel for reduction(max : largest) if (output.size > 1 << 16)
  for (std::int64_t i = 0; i < output.size; ++i) {
    largest = std::max(largest, element_error(output[i], answer[i], tolerance));
  }
  if (largest <= worst.error) return;
  worst.error = largest;
  if (worst.passed()) return;
  std::int64_t at = 0;
  while (element_error(output[at], answer[at], tolerance) < largest) ++at;
  worst.detail = fmt::format("{}[{}] is {}, not {}", name, at, element_text(output[at]),
                             element_text(answer[at]));
}

/// The type in which two arrays are compared. Integer outputs must be exact.
Type common_type(Type output, Type answer) {
  if (output == answer || output.is_integer()) return output;
  return output.kind == 'c' || answer.kind == 'c' ? type_of<std::complex<double>> : type_of<double>;
}

}  // namespace

Comparison compare_outputs(const Problem& problem, const Instance& instance, const Arrays& outputs,
                           const Arrays& answers) {
  if (problem.compare) return problem.compare(instance, outputs, answers);
  const Tolerance& tolerance = problem.tolerance;
  Comparison worst{.tolerance = tolerance.relative > 0 ? tolerance.relative : tolerance.absolute};
  for (const auto& named_output : outputs) {
    const std::string& name = named_output.first;
    const Array& output = named_output.second;
    const auto answer = answers.find(name);
    if (answer == answers.end() || answer->second.size() != output.size()) {
      throw InputError(fmt::format("the reference must give an answer '{}' of shape {}", name,
                                   to_string(output.shape())));
    }
    const Type type = common_type(output.type(), answer->second.type());
    const Array got = output.converted(type), expected = answer->second.converted(type);
    visit_type(type, [&]<class T>(T) {
      compare_array(name, got.view<const T>(), expected.view<const T>(), tolerance, worst);
    });
  }
  return worst;
}

std::string describe_failure(const Comparison& comparison) {
  const std::string figures =
      fmt::format("error {:.2g}, tolerance {:.2g}", comparison.error, comparison.tolerance);
  return comparison.detail.empty() ? figures : fmt::format("{} ({})", comparison.detail, figures);
}

}  // namespace ladder
