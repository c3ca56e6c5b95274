#include "core/trial_shapes.hpp"

#include <cmath>
#include <numeric>

#include "core/instance.hpp"
#include "core/shapes.hpp"
#include "ladder/lopsided.hpp"

namespace ladder {
namespace {

constexpr int kRandomShapes = 8;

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

std::vector<Parameters> check_shapes(const Problem& problem, std::uint64_t seed) {
  const std::vector<const Parameter*> sizes = size_parameters(problem);
  // No array gets more than about a million elements, and nor do a signal and its filter together.
  std::size_t rank = sizes.size() > 1 ? 2 : 1;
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
