#include "problems/bioheat/answers.hpp"

#include <fmt/format.h>

#include <cmath>

#include "problems/bioheat/domain.hpp"

namespace bioheat {
namespace {

using ladder::Array;
using ladder::Arrays;
using ladder::Instance;

constexpr double kRelativeTolerance = 1e-4;
constexpr double kAbsoluteTolerance = 1e-5;

template <class T>
std::span<T> span_of(const Array& array) {
  return {array.view<T>().begin(), array.view<T>().end()};
}

/// How much further it is from the answer than the nearest float32.
double error_of(float output, double answer) {
  const double error = std::abs(output - answer) - std::abs(static_cast<float>(answer) - answer);
  return std::isnan(error) ? INFINITY : error;
}

}  // namespace

Arrays answers(const Instance& instance) {
  const reference::Body body = body_of(instance);
  const Array& start = instance.inputs.at("temperature");
  Array now(ladder::type_of<double>, start.shape()), next(now.type(), now.shape());
  const auto from = start.view<const float>();
  const auto to = now.view<double>();
  double hottest = -INFINITY;
#pragma omp parallel for reduction(max : hottest)
  for (std::int64_t i = 0; i < from.size; ++i) hottest = std::max(hottest, to[i] = from[i]);

  for (std::int64_t step = 0; step < instance.parameters.integer("steps"); ++step) {
    hottest = std::max(
        hottest, body.step(span_of<const double>(now), span_of<double>(next),
                           span_of<const float>(instance.inputs.at("source")),
                           span_of<const float>(instance.inputs.at("sink")),
                           instance.parameters.real("dt"), instance.parameters.real("blood")));
    std::swap(now, next);
  }
  return {{"temperature", now}, {"hottest", Array::from(std::vector{hottest}, {1})}};
}

ladder::Comparison compare(const Instance& instance, const Arrays& outputs, const Arrays& answers) {
  const auto start = instance.inputs.at("temperature").view<const float>();
  const auto output = outputs.at("temperature").view<const float>();
  const auto answer = answers.at("temperature").view<const double>();
  double change = 0, error = 0;
#pragma omp parallel for reduction(max : change, error)
  for (std::int64_t i = 0; i < answer.size; ++i) {
    change = std::max(change, std::abs(answer[i] - start[i]));
    error = std::max(error, error_of(output[i], answer[i]));
  }
  const double tolerance = kRelativeTolerance * change + kAbsoluteTolerance;

  const float hottest = outputs.at("hottest").view<const float>()[0];
  const double true_hottest = answers.at("hottest").view<const double>()[0];
  if (error_of(hottest, true_hottest) > error) {
    return {error_of(hottest, true_hottest), tolerance,
            fmt::format("hottest is {}, not {:.9g}", hottest, true_hottest)};
  }
  if (error <= tolerance) return {error, tolerance};
  std::int64_t at = 0;
  while (error_of(output[at], answer[at]) < error) ++at;
  return {error, tolerance,
          fmt::format("the temperature at {} is {}, not {:.9g}", voxel_name(instance, at),
                      output[at], answer[at])};
}

}  // namespace bioheat
