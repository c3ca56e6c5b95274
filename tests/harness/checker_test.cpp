// Whatever a problem's check is, it must pass the right answer and fail these wrong ones.
#include <gtest/gtest.h>

#include <cstring>

#include "check/arena.hpp"
#include "check/compare.hpp"
#include "check/solve.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"

namespace ladder {
namespace {

Arrays solved(const Problem& problem, const Instance& instance) {
  LazyGpu gpu;
  const Variant& variant = find_variant(problem, "cpu_threads");
  return solve_with(variant, instance, {.knobs = with_settings(variant.info.knobs, {})}, gpu);
}

Arrays with_one_changed(Arrays arrays, const std::string& name,
                        const std::function<void(const Array&)>& change) {
  arrays[name] = arrays[name].clone();
  change(arrays[name]);
  return arrays;
}

/// Half as much again, in the row of the last axis that holds the largest element.
void spoil_one_row(const Array& array) {
  const std::int64_t length = array.shape().empty() ? 1 : array.shape().back();
  visit_type(array.type(), [&]<class T>(T) {
    const View<T> values = array.view<T>();
    const auto modulus = [](T value) { return std::norm(value); };
    const auto row = (std::ranges::max_element(values, {}, modulus) - values.data) / length;
    for (T& value : View<T>{&values[row * length], length}) value += value / T{2};
  });
}

TEST(Checker, RejectsWrongAnswersToEveryProblem) {
  ASSERT_FALSE(all_problems().empty());
  for (const Problem& problem : all_problems()) {
    SCOPED_TRACE(problem.name);
    LazyGpu gpu;
    const Instance previous = make_instance({problem.name, problem.cases.front().name});
    const Instance instance = perturbed(problem, previous);
    const Arrays answers = compute_answers(problem, instance, gpu);
    const auto passes = [&](const Arrays& outputs) {
      return compare_outputs(problem, instance, outputs, answers).passed();
    };
    const Arrays right = solved(problem, instance);
    EXPECT_TRUE(passes(right));
    EXPECT_FALSE(passes(solved(problem, previous))) << "the previous answer";

    for (const Output& output : problem.outputs) {
      SCOPED_TRACE(output.name);
      for (const std::byte value : {std::byte{0}, kNanPoison, kHugePoison}) {
        const auto fill = [&](const Array& array) {
          std::fill_n(array.data(), array.bytes(), value);
        };
        EXPECT_FALSE(passes(with_one_changed(right, output.name, fill))) << int(value) << " bytes";
      }
      const auto one_nan = [](const Array& array) {
        std::fill_n(array.data() + array.size() / 2 * array.type().bytes, array.type().bytes,
                    kNanPoison);
      };
      EXPECT_FALSE(passes(with_one_changed(right, output.name, one_nan))) << "one NaN";
      EXPECT_FALSE(passes(with_one_changed(right, output.name, spoil_one_row))) << "one wrong row";
    }
  }
}

TEST(Registry, BuiltInProblemsHaveTheWholeLadder) {
  validate_registry();
  for (const Problem& problem : all_problems()) {
    std::vector<std::string> names, techniques;
    bool has_gpu_variants = false;
    for (const Variant* variant : variants_of(problem)) {
      names.push_back(variant->info.name);
      techniques.insert(techniques.end(), variant->info.techniques.begin(),
                        variant->info.techniques.end());
      has_gpu_variants = has_gpu_variants || variant->info.place != Place::cpu;
      EXPECT_FALSE(variant->info.change.empty()) << variant->info.name;
    }
    EXPECT_TRUE(contains(names, "cpu_serial") && contains(names, "cpu_threads")) << problem.name;
    if (!has_gpu_variants) continue;
    EXPECT_TRUE(contains(names, "naive") && contains(names, "best")) << problem.name;
    for (const char* wanted :
         {"naive", "coalesced", "on_chip", "reduction", "host_loop", "kernel_loop"}) {
      EXPECT_TRUE(contains(techniques, wanted)) << problem.name << " lacks " << wanted;
    }
  }
}

template <class Output, class Answer>
bool passes_default(Output output, Answer answer, Tolerance tolerance = {}) {
  return compare_outputs({.tolerance = tolerance}, {},
                         {{"y", Array::from(std::vector{output}, {1})}},
                         {{"y", Array::from(std::vector{answer}, {1})}})
      .passed();
}

TEST(DefaultCheck, AddsAbsoluteAndRelativeTolerance) {
  const Tolerance tolerance{.absolute = 0.5, .relative = 0.01};
  EXPECT_TRUE(passes_default(101.4F, 100.0, tolerance));
  EXPECT_FALSE(passes_default(101.6F, 100.0, tolerance));
  EXPECT_TRUE(passes_default(0.4F, 0.0, {0.5, 0}));
  EXPECT_FALSE(passes_default(1e-30F, 0.0, {0, 0.01}));
  EXPECT_FALSE(passes_default(std::complex<float>(1, 0.1F), std::complex<double>(1, 0)));
}

TEST(DefaultCheck, IsExactOnIntegersAndSpecialValues) {
  const std::int64_t large = std::int64_t{1} << 60;
  EXPECT_TRUE(passes_default(large, large));
  EXPECT_FALSE(passes_default(large + 1, large));
  EXPECT_TRUE(passes_default(NAN, NAN));
  EXPECT_TRUE(passes_default(INFINITY, INFINITY));
  EXPECT_FALSE(passes_default(NAN, 1.0));
  EXPECT_FALSE(passes_default(1.0F, NAN));
  EXPECT_FALSE(passes_default(1.0F, INFINITY));
  EXPECT_FALSE(passes_default(-INFINITY, INFINITY));
}

}  // namespace
}  // namespace ladder
