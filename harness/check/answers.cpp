#include "check/answers.hpp"

#include <fmt/format.h>

#include <atomic>

#include "check/arena.hpp"
#include "check/draw.hpp"
#include "core/registry.hpp"
#include "core/shapes.hpp"
#include "ladder/parallel.hpp"
#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

[[noreturn]] void disagree(const Comparison& audit) {
  throw std::runtime_error("the oracle disagrees with the reference: " + describe_failure(audit));
}

Arrays solve_guarded(const Variant& variant, const Instance& instance, LazyGpu& gpu) {
  return solve_with(variant, instance, {.knobs = with_settings(variant.info.knobs, {})}, gpu,
                    kGuardBytes);
}

/// The reference's answers at some places of the only output.
struct Sample {
  std::vector<std::int64_t> places;
  std::vector<double> answers;
};

Sample sample_of(const ElementReference& reference, std::int64_t size, std::uint64_t seed) {
  constexpr std::size_t kSamples = 256;
  Sample sample{{0, size - 1}};
  Random random(seed);
  while (sample.places.size() < kSamples) sample.places.push_back(random.integer(0, size - 1));
  sample.answers.resize(kSamples);
  parallel_for(kSamples, [&](std::int64_t i) { sample.answers[i] = reference(sample.places[i]); });
  return sample;
}

void audit(const Problem& problem, const Instance& instance, const Array& output,
           const Sample& sample) {
  const Type type = output.type();
  const Array expected = Array::from(sample.answers, {std::ssize(sample.answers)}).converted(type);
  ToleranceFacts facts = tolerance_facts(problem, instance, type, output.size());
  facts.typical_size = typical_size(expected);
  const ErrorBound bound = error_bound(problem.tolerance, facts, Precision::full);
  for (std::int64_t i = 0; i < expected.size(); ++i) {
    const std::byte* const found = output.data() + sample.places[i] * type.bytes;
    const ArrayPair pair{{type}, type.bytes, 1, bound, found, expected.data() + i * type.bytes};
    const Deviation deviation = pair.deviation_at(0);
    if (deviation.first_wrong == Deviation::kNone) continue;
    disagree({deviation.relative, bound.relative_at(std::abs(sample.answers[i])),
              fmt::format("{}[{}] is {:.9g}, not {:.9g}", problem.outputs.front().name,
                          sample.places[i], real_element(type, found, 0), sample.answers[i])});
  }
}

/// Nothing if the plain reference is quick enough, or if there is no oracle that can run.
std::optional<Arrays> ask_oracle(const Problem& problem, const Instance& instance,
                                 const ElementReference& reference, std::int64_t size,
                                 LazyGpu& gpu) {
  constexpr double kQuickSeconds = 0.2;
  const Variant* const oracle = find_oracle(problem);
  if (oracle == nullptr || size == 0) return {};
  const Stopwatch stopwatch;
  const Sample sample = sample_of(reference, size, instance.seed);
  if (stopwatch.seconds() * static_cast<double>(size) < kQuickSeconds * std::ssize(sample.places))
    return {};
  try {
    Arrays answers = solve_guarded(*oracle, instance, gpu);
    audit(problem, instance, answers.begin()->second, sample);
    return answers;
  } catch (const Unsupported&) {
    return {};
  }
}

Arrays by_elements(const Problem& problem, const Instance& instance, LazyGpu& gpu) {
  const Output& output = problem.outputs.front();
  const Shape shape = resolve(output.shape, instance.parameters);
  // An output that works in place holds its input.
  const Arrays outputs = make_outputs(problem, instance);
  const ElementReference reference = problem.reference_at(host_call(problem, instance, outputs));
  if (auto answers = ask_oracle(problem, instance, reference, element_count(shape), gpu))
    return *answers;

  const Array answer(type_of<double>, shape);
  const View<double> values = answer.view<double>();
  std::atomic<std::int64_t> done = 0;
  parallel_pieces(values.size, 1 + values.size / 4096, [&](std::int64_t first, std::int64_t count) {
    for (std::int64_t i = first; i < first + count; ++i) values[i] = reference(i);
    report_progress(static_cast<double>(done += count) / static_cast<double>(values.size));
  });
  return {{output.name, answer}};
}

}  // namespace

Arrays compute_answers(const Problem& problem, const Instance& instance, LazyGpu& gpu) {
  if (problem.oracle.solve && problem.oracle.applies(instance)) {
    Arrays answers = problem.oracle.solve(instance);
    Random random(instance.seed);
    const Comparison comparison = problem.oracle.audit(instance, answers, random);
    if (!comparison.passed()) disagree(comparison);
    return answers;
  }
  if (problem.reference) return problem.reference(instance);
  if (problem.reference_at) return by_elements(problem, instance, gpu);
  return solve_guarded(find_variant(problem, problem.trusted_variant), instance, gpu);
}

}  // namespace ladder
