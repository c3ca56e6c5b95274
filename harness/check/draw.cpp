#include "check/draw.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "check/tolerance.hpp"
#include "core/shapes.hpp"
#include "ladder/parallel.hpp"

namespace ladder {
namespace {

Deviation host_deviation(const Draw& draw, const std::string& name, const Array& output,
                         bool until_wrong) {
  constexpr std::int64_t kPiece = 1 << 16;
  const ArrayPair pair{output.type(), output.size(), output.data(), draw.expected.at(name).data(),
                       draw.bounds.at(name)};
  Deviation whole;
  std::atomic<bool> done = false;
  std::mutex mutex;
  parallel_pieces(pair.size, kPiece, [&](std::int64_t first, std::int64_t count) {
    if (done) return;
    Deviation part;
    for (std::int64_t i = first; i < first + count; ++i) part.merge(pair.deviation_at(i));
    const std::scoped_lock lock(mutex);
    whole.merge(part);
    done = until_wrong && whole.first_wrong != Deviation::kNone;
  });
  return whole;
}

std::string element_text(const Array& array, std::int64_t i) {
  std::string text;
  visit_type(array.type(), [&]<class T>(T) {
    const T value = array.view<const T>()[i];
    if constexpr (std::is_arithmetic_v<T>) {
      text = fmt::format("{}", value);
    } else {
      text = fmt::format("{}{:+}i", value.real(), value.imag());
    }
  });
  return text;
}

void set_bounds(const Problem& problem, const std::map<std::string, double>& greatest_sizes,
                Draw& draw) {
  double work = work_of(problem, draw.instance).amount;
  for (const auto& [name, input] : draw.instance.inputs) {
    work = std::max(work, static_cast<double>(input.size()));
  }
  for (const auto& [name, answer] : draw.expected) {
    const std::int64_t elements = std::max<std::int64_t>(1, answer.size());
    const auto greatest = greatest_sizes.find(name);
    draw.bounds[name] =
        error_bound(problem.tolerance,
                    {.type = answer.type(),
                     .elements = elements,
                     .terms = work / static_cast<double>(elements),
                     .typical_size = typical_size(answer),
                     .greatest_size = greatest == greatest_sizes.end() ? 0 : greatest->second,
                     .one_signed = draw.one_signed});
  }
}

Array in_type_of(const Output& output, const Arrays& answers, const Parameters& parameters) {
  const Shape shape = resolve(output.shape, parameters);
  const auto answer = answers.find(output.name);
  if (answer == answers.end() || answer->second.size() != element_count(shape)) {
    throw InputError(fmt::format("the reference must give an answer '{}' of shape {}", output.name,
                                 to_string(shape)));
  }
  try {
    return answer->second.converted(output.type).reshaped(shape);
  } catch (const InputError& error) {
    throw InputError(fmt::format("the reference's answer '{}': {}", output.name, error.what()));
  }
}

}  // namespace

std::string describe_failure(const Comparison& comparison) {
  const std::string figures =
      fmt::format("error {:.2g}, tolerance {:.2g}", comparison.error, comparison.tolerance);
  return comparison.detail.empty() ? figures : fmt::format("{} ({})", comparison.detail, figures);
}

Draw make_draw(const Problem& problem, Redraw inputs, Arrays answers) {
  Draw draw{std::move(inputs)};
  for (const Output& output : problem.outputs) {
    try {
      draw.expected.emplace(output.name, in_type_of(output, answers, draw.instance.parameters));
    } catch (const InputError&) {
      if (!problem.compare) throw;  // A problem's own check may want answers of any form.
    }
  }
  if (problem.compare) draw.answers = std::move(answers);
  set_bounds(problem, {}, draw);
  return draw;
}

void share_scales(const Problem& problem, std::vector<Draw>& draws) {
  std::map<std::string, double> of_usual, of_all;
  for (const Draw& draw : draws) {
    for (const auto& [name, answer] : draw.expected) {
      const double size = typical_size(answer);
      of_all[name] = std::max(of_all[name], size);
      if (!draw.wide) of_usual[name] = std::max(of_usual[name], size);
    }
  }
  for (Draw& draw : draws) set_bounds(problem, draw.wide ? of_all : of_usual, draw);
}

Accuracy judge_elements(const Draw& draw,
                        const std::function<Deviation(const std::string&)>& deviation,
                        const std::function<Array(const std::string&)>& fetch) {
  Accuracy accuracy;
  Deviation all;
  for (const auto& [name, answer] : draw.expected) {
    const Deviation found = deviation(name);
    all.merge(found);
    if (!accuracy.passed) continue;
    const ErrorBound& bound = draw.bounds.at(name);
    Comparison& comparison = accuracy.comparison;
    if (const std::int64_t i = found.first_wrong; i != Deviation::kNone) {
      accuracy.passed = false;
      const double size = modulus(element(answer.type(), answer.data(), i));
      comparison.tolerance = bound.relative_at(std::isfinite(size) ? size : 0);
      comparison.detail = fmt::format("{}[{}] is {}, not {}", name, i, element_text(fetch(name), i),
                                      element_text(answer, i));
    } else {
      comparison.tolerance = std::max(comparison.tolerance, bound.relative_at(bound.scale));
    }
  }
  accuracy.absolute = all.absolute;
  accuracy.relative = accuracy.comparison.error = all.relative;
  return accuracy;
}

Accuracy judge(const Problem& problem, const Draw& draw, const Arrays& outputs) {
  Accuracy accuracy;
  if (draw.expected.size() == outputs.size()) {
    accuracy = judge_elements(
        draw,
        [&](const std::string& name) {
          return host_deviation(draw, name, outputs.at(name), false);
        },
        [&](const std::string& name) { return outputs.at(name); });
  }
  if (problem.compare) {
    accuracy.comparison = problem.compare(draw.instance, outputs, draw.answers);
    accuracy.passed = accuracy.comparison.passed();
  }
  return accuracy;
}

bool accepts(const Problem& problem, const Draw& draw, const Arrays& outputs) {
  if (problem.compare) return problem.compare(draw.instance, outputs, draw.answers).passed();
  return std::ranges::all_of(outputs, [&](const auto& output) {
    return host_deviation(draw, output.first, output.second, true).first_wrong == Deviation::kNone;
  });
}

}  // namespace ladder
