#include "core/default_inputs.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "core/instance.hpp"
#include "core/shapes.hpp"
#include "core/text.hpp"
#include "ladder/lopsided.hpp"

namespace ladder {
namespace {

constexpr int kRandomShapes = 8;

/// Calls `visit(element, random)` on [first, end) in parallel, with the same numbers on any
/// machine.
template <class T, class Visit>
void for_each_random(View<T> view, std::int64_t first, std::int64_t end, std::uint64_t seed,
                     const Visit& visit) {
  constexpr std::int64_t kChunk = 1 << 16;
#pragma omp parallel for if (end - first > kChunk)
  for (std::int64_t start = first; start < end; start += kChunk) {
    Random random(seed, start);
    for (std::int64_t i = start; i < std::min(end, start + kChunk); ++i) visit(view[i], random);
  }
}

template <class T>
void draw(T& value, Random& random) {
  if constexpr (std::is_integral_v<T>) {
    value = static_cast<T>(random.integer(0, 99));
  } else if constexpr (std::is_floating_point_v<T>) {
    value = static_cast<T>(random.uniform(-1, 1));
  } else {
    value = static_cast<T>(std::complex<double>{random.uniform(-1, 1), random.uniform(-1, 1)});
  }
}

template <class T>
void perturb_array(View<T> view, Random& random) {
  // The ends stay, to catch a cache that only looks there for a change.
  const std::int64_t first = view.size / 16, end = view.size - first;
  if constexpr (std::is_integral_v<T>) {
    for (std::int64_t i = first; i < end; ++i) view[i] = view[random.integer(0, view.size - 1)];
  } else {
    for_each_random(view, first, end, random.bits(), [](T& value, Random& local) {
      value *= static_cast<decltype(std::real(value))>(local.uniform(0.75, 1));
    });
  }
}

/// Sets every size from `next()`, within the parameter's own limits.
template <class Next>
Parameters shape_from(const std::vector<const Parameter*>& sizes, Next next) {
  Parameters shape;
  for (const Parameter* size : sizes) {
    const auto extent = [&] {
      const auto drawn = static_cast<double>(next());
      return static_cast<std::int64_t>(std::clamp(drawn, size->minimum, size->maximum));
    };
    const bool triple = std::holds_alternative<Integers>(size->value);
    shape.set(size->name, triple ? Value(Integers{extent(), extent(), extent()}) : Value(extent()));
  }
  return shape;
}

Parameters default_survey_shape(const Problem& problem, Random& random, double size) {
  constexpr double kSkew = 8;
  const std::vector<const Parameter*> sizes = size_parameters(problem);
  const Parameters usual =
      with_settings(problem.parameters, to_settings(problem.cases.back().parameters));
  std::vector<double> extents;
  for (const Parameter* parameter : sizes) {
    if (const auto* triple = std::get_if<Integers>(&usual.at(parameter->name))) {
      extents.insert(extents.end(), triple->begin(), triple->end());
    } else {
      extents.push_back(usual.real(parameter->name));
    }
  }
  if (extents.empty()) return {};
  const double most = std::reduce(extents.begin(), extents.end(), 10.0, std::multiplies{});
  const auto drawn =
      lopsided(random, log_between(1, most, size), static_cast<int>(extents.size()), kSkew);
  return shape_from(sizes, [next = drawn.begin()]() mutable { return *next++; });
}

}  // namespace

void generate_uniform(const Problem& problem, Instance& instance) {
  Random seeds(instance.seed);
  for (const Input& input : problem.inputs) {
    const Array array(input.types.front(), resolve(input.shape, instance.parameters));
    visit_type(array.type(), [&]<class T>(T) {
      for_each_random(array.view<T>(), 0, array.size(), seeds.bits(), draw<T>);
    });
    instance.inputs[input.name] = array;
  }
}

void perturb_values(const Problem& problem, Instance& instance, Random& random) {
  std::vector<Array> floating, integer;
  for (const auto& [name, array] : instance.inputs) {
    if (named(problem.inputs, name, "input").fixed) continue;
    (array.type().is_integer() ? integer : floating).push_back(array);
  }
  // Integers beside floats are often indices, whose order may matter.
  for (const Array& array : floating.empty() ? integer : floating) {
    visit_type(array.type(), [&]<class T>(T) { perturb_array(array.view<T>(), random); });
  }
}

std::vector<Parameters> check_shapes(const Problem& problem, std::uint64_t seed) {
  const std::vector<const Parameter*> sizes = size_parameters(problem);
  // No array gets more than about a million elements.
  std::size_t rank = 1;
  for (const Input& input : problem.inputs) rank = std::max(rank, input.shape.size());
  for (const Output& output : problem.outputs) rank = std::max(rank, output.shape.size());
  const auto longest = static_cast<std::int64_t>(std::pow(1.1e6, 1 / static_cast<double>(rank)));

  std::vector<Parameters> shapes = problem.awkward_shapes;
  if (shapes.empty()) {
    std::vector<std::int64_t> extents = {1, 2, 7, 31, 32, 33, 63, 65, 127, 257, 1023, 1025, 65537};
    std::erase_if(extents, [&](std::int64_t extent) { return extent > longest; });
    shapes.push_back(shape_from(sizes, [] { return 1; }));
    for (std::size_t start = 1; start < extents.size(); ++start) {
      shapes.push_back(shape_from(sizes, [&, i = start]() mutable {
        return extents[std::exchange(i, i + 3) % extents.size()];
      }));
    }
  }
  Random random(seed);
  for (int i = 0; i < kRandomShapes; ++i) {
    shapes.push_back(problem.random_shape ? problem.random_shape(random) : shape_from(sizes, [&] {
      return random.integer(1, longest);
    }));
  }
  return shapes;
}

std::vector<Parameters> survey_shapes(const Problem& problem, std::uint64_t seed, int count) {
  std::vector<Parameters> shapes;
  for (int i = 0; i < count; ++i) {
    // One from each band of sizes, so that a dozen cover the range.
    Random random(seed, i);
    const double size = (i + random.uniform()) / count;
    shapes.push_back(problem.survey_shape ? problem.survey_shape(random, size)
                                          : default_survey_shape(problem, random, size));
  }
  return shapes;
}

}  // namespace ladder
