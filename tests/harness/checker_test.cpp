// Whatever a problem's check is, it must pass the right answer and fail these wrong ones.
#include <gtest/gtest.h>

#include <cstring>

#include "check/answers.hpp"
#include "check/arena.hpp"
#include "check/draw.hpp"
#include "check/solve.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"

namespace ladder {
namespace {

Arrays solved(const Problem& problem, const Instance& instance) {
  LazyGpu gpu;
  const std::string name = "cpu_threads";
  const Variant& variant = find_variant(problem, name);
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
    const Request request{problem.name, problem.cases.front().name};
    const Instance previous = make_instance(request);
    const Instance instance = redraw(problem, request, previous, 0).value().instance;
    const Draw draw = make_draw(problem, {instance}, compute_answers(problem, instance, gpu));
    const auto passes = [&](const Arrays& outputs) { return judge(problem, draw, outputs).passed; };
    const Arrays right = solved(problem, instance);
    EXPECT_TRUE(passes(right));
    EXPECT_FALSE(passes(solved(problem, previous))) << "the previous answer";

    for (const Output& output : problem.outputs) {
      SCOPED_TRACE(output.name);
      for (const Poison& poison : kPoisons) {
        const auto fill = [&](const Array& array) {
          std::fill_n(array.data(), array.bytes(), poison.byte);
        };
        EXPECT_FALSE(passes(with_one_changed(right, output.name, fill))) << poison.description;
      }
      const auto one_nan = [](const Array& array) {
        std::fill_n(array.data() + array.size() / 2 * array.type().bytes, array.type().bytes,
                    kPoisons.front().byte);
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

/// `terms` are summed into each element.
template <class Output, class Answer>
Accuracy by_default(const std::vector<Output>& output, const std::vector<Answer>& answer,
                    Tolerance tolerance = {}, double terms = 1) {
  const std::int64_t size = std::ssize(output);
  const Problem problem{.outputs = {{"y", type_of<Output>, {size}}},
                        .tolerance = tolerance,
                        .work = [=](const Instance&) { return Work{terms * size}; }};
  const Draw draw = make_draw(problem, {}, {{"y", Array::from(answer, {size})}});
  return judge(problem, draw, {{"y", Array::from(output, {size})}});
}

template <class Output, class Answer>
bool passes_default(Output output, Answer answer, Tolerance tolerance = {}) {
  return by_default(std::vector{output}, std::vector{answer}, tolerance).passed;
}

TEST(DefaultCheck, SuitsALongSumAtAnyScaleButNotOneThatLacksATerm) {
  constexpr int kSums = 2000, kTerms = 4096;
  for (const double scale : {1e-20, 1.0, 1e20}) {
    Random random(1);
    std::vector<float> whole(kSums), short_of_one(kSums);
    std::vector<double> exact(kSums);
    for (int i = 0; i < kSums; ++i) {
      for (int k = 0; k < kTerms; ++k) {
        const auto term = static_cast<float>(scale * random.uniform(-1, 1));
        short_of_one[i] = whole[i];
        whole[i] += term;
        exact[i] += term;
      }
    }
    EXPECT_TRUE(by_default(whole, exact).passed) << scale;
    EXPECT_FALSE(by_default(short_of_one, exact, {}, kTerms).passed) << scale;
  }
}

TEST(DefaultCheck, ReportsErrorsThatDoNotDependOnTheTolerance) {
  for (const Tolerance& tolerance : {Tolerance{}, Tolerance{1, 1e-9}, Tolerance{0, 0.5}}) {
    const Accuracy accuracy =
        by_default(std::vector{0.125, 1.0, 101.0}, std::vector{0.0, 1.0, 100.0}, tolerance);
    EXPECT_EQ(accuracy.absolute, 1);
    EXPECT_EQ(accuracy.relative, 0.01) << "an answer near zero counts as a typical one";
    EXPECT_EQ(accuracy.passed, accuracy.comparison.passed());
  }
}

TEST(DefaultCheck, AddsAbsoluteAndRelativeTolerance) {
  const Tolerance tolerance{.absolute = 0.5, .relative = 0.01};
  EXPECT_TRUE(passes_default(101.4F, 100.0, tolerance));
  EXPECT_FALSE(passes_default(101.6F, 100.0, tolerance));
  EXPECT_TRUE(passes_default(0.4F, 0.0, {0.5, 0}));
  EXPECT_FALSE(passes_default(1e-30F, 0.0, {0, 0.01}));
  EXPECT_FALSE(passes_default(0.0F, 1e-30));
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
