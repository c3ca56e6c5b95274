#include "check/draw.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "check/canonical.hpp"
#include "check/matching.hpp"
#include "core/fields.hpp"
#include "core/memory.hpp"
#include "core/shapes.hpp"
#include "core/text.hpp"
#include "ladder/parallel.hpp"

namespace ladder {
namespace {

Deviation host_deviation(const ArrayPair& pair, bool until_wrong) {
  constexpr std::int64_t kPiece = 1 << 16;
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

Accuracy judge_on_host(const Problem& problem, const Draw& draw, const Arrays& given,
                       Precision precision, bool until_wrong) {
  const Arrays outputs = canonical(problem, given);
  for (const Output& output : problem.outputs) {
    if (!output.any_order) continue;
    const Array& answer = draw.expected.at(output.name);
    std::vector<ArrayPair> fields;
    for (const auto& [name, field, facts] : draw.parts) {
      if (name != output.name) continue;
      fields.push_back(
          {field, answer.type().bytes, 0, error_bound(problem.tolerance, facts, precision)});
    }
    match_rows(outputs.at(output.name), answer, used_rows(output, draw.expected), fields);
  }
  const auto deviation = [&](const std::string& name, ArrayPair pair) {
    pair.output = outputs.at(name).data();
    pair.answer = draw.expected.at(name).data();
    return host_deviation(pair, until_wrong);
  };
  return judge_elements(problem, draw, precision, deviation,
                        [&](const std::string& name) { return outputs.at(name); });
}

std::string number_text(Type type, const std::byte* data) {
  if (type == type_of<std::int64_t>) return fmt::to_string(element_as<std::int64_t>(data, 0));
  if (type == type_of<std::uint64_t>) return fmt::to_string(element_as<std::uint64_t>(data, 0));
  const auto [re, im] = element(type, data, 0);
  const auto text = [&](double part) {
    const bool is_double = type.bytes == (type.kind == 'c' ? 16 : 8);
    return is_double || is_exact(type) ? fmt::to_string(part)
                                       : fmt::to_string(static_cast<float>(part));
  };
  return type.kind == 'c' ? fmt::format("{}{}{}i", text(re), std::signbit(im) ? "" : "+", text(im))
                          : text(re);
}

std::string element_text(const Array& array, std::int64_t i) {
  std::vector<std::string> numbers;
  for (const Field& field : fields_of(array.type())) {
    numbers.push_back(
        number_text(field.type, array.data() + i * array.type().bytes + field.offset));
  }
  return array.type().kind == 'V' ? "{" + join(numbers) + "}" : numbers.front();
}

/// An answer whose length depends on the data may stop there.
Array padded(const Array& answer, std::int64_t elements) {
  Array whole(answer.type(), {elements});
  host_memory().fill(whole.data(), std::byte{0}, whole.bytes());
  host_memory().copy(whole.data(), answer.data(), answer.bytes());
  return whole;
}

Array in_type_of(const Output& output, const Arrays& answers, const Parameters& parameters) {
  const Shape shape = resolve(output.shape, parameters);
  const std::int64_t elements = element_count(shape);
  const auto found = answers.find(output.name);
  const bool is_short = found != answers.end() && found->second.size() < elements;
  if (found == answers.end() || (is_short && output.length.empty()) ||
      found->second.size() > elements) {
    throw InputError(fmt::format("the reference must give an answer '{}' of shape {}", output.name,
                                 to_string(shape)));
  }
  try {
    return (is_short ? padded(found->second, elements) : found->second)
        .converted(output.type)
        .reshaped(shape);
  } catch (const InputError& error) {
    throw InputError(fmt::format("the reference's answer '{}': {}", output.name, error.what()));
  }
}

}  // namespace

std::string describe_failure(const Comparison& comparison) {
  const std::string figures =
      fmt::format("error {:.3g}, tolerance {:.3g}", comparison.error, comparison.tolerance);
  return comparison.detail.empty() ? figures : fmt::format("{} ({})", comparison.detail, figures);
}

ToleranceFacts tolerance_facts(const Problem& problem, const Instance& instance, Type type,
                               std::int64_t elements) {
  ToleranceFacts facts{.type = type, .elements = std::max<std::int64_t>(1, elements)};
  for (const auto& [name, input] : instance.inputs) {
    facts.most_terms = std::max(facts.most_terms, static_cast<double>(input.size()));
    facts.narrow_inputs = facts.narrow_inputs || is_narrow(input.type());
  }
  facts.terms = std::max(work_of(problem, instance).amount, facts.most_terms) /
                static_cast<double>(facts.elements);
  return facts;
}

Draw make_draw(const Problem& problem, Redraw inputs, Arrays answers) {
  Draw draw{std::move(inputs)};
  try {
    Arrays expected;
    for (const Output& output : problem.outputs) {
      expected[output.name] = in_type_of(output, answers, draw.instance.parameters);
    }
    draw.expected = canonical(problem, expected);
  } catch (const InputError&) {
    if (!problem.compare) throw;  // A problem's own check may want answers of any form.
  }
  if (problem.compare) draw.answers = std::move(answers);
  for (const auto& [name, answer] : draw.expected) {
    for (const Field& field : fields_of(answer.type())) {
      ToleranceFacts facts = tolerance_facts(problem, draw.instance, field.type, answer.size());
      const Array column = column_of(answer, field);
      facts.typical_size = typical_size(column);
      facts.largest_size = draw.uneven ? largest_size(column) : 0;
      facts.one_signed = draw.one_signed;
      draw.parts.push_back({name, field, facts});
    }
  }
  return draw;
}

void share_scales(std::vector<Draw>& draws) {
  for (Draw& draw : draws) {
    for (const Draw& other : draws) {
      if ((other.wide && !draw.wide) || other.parts.size() != draw.parts.size()) continue;
      for (std::size_t i = 0; i < draw.parts.size(); ++i) {
        ToleranceFacts& facts = draw.parts[i].facts;
        const double size = other.parts[i].facts.typical_size;
        facts.greatest_size = std::max(facts.greatest_size, size);
        const double timed_size = draws.front().parts.at(i).facts.typical_size;
        if (!other.one_signed || timed_size == 0) continue;
        // A sum of t terms of one sign is about √t times one of mixed signs, as in a prefix sum.
        const double shown = std::pow(size / timed_size, 2);
        facts.terms = std::max(facts.terms, std::min(shown, facts.most_terms));
      }
    }
  }
}

Accuracy judge_elements(const Problem& problem, const Draw& draw, Precision precision,
                        const FindDeviation& deviation,
                        const std::function<Array(const std::string&)>& fetch) {
  Accuracy accuracy;
  Comparison& comparison = accuracy.comparison;
  Deviation all;
  for (const auto& [name, field, facts] : draw.parts) {
    const Array& answer = draw.expected.at(name);
    const ErrorBound bound = error_bound(problem.tolerance, facts, precision);
    const Deviation found = deviation(name, {field, answer.type().bytes, answer.size(), bound});
    all.merge(found);
    if (!accuracy.passed) continue;
    if (const std::int64_t i = found.first_wrong; i != Deviation::kNone) {
      accuracy.passed = false;
      const double size =
          modulus(element(field.type, answer.data() + i * answer.type().bytes + field.offset, 0));
      comparison.tolerance = bound.relative_at(std::isfinite(size) ? size : 0);
      const bool sorted = named(problem.outputs, name, "output").any_order;
      comparison.detail = fmt::format("{}{}[{}] is {}, not {}", sorted ? "once sorted, " : "", name,
                                      i, element_text(fetch(name), i), element_text(answer, i));
    } else {
      comparison.tolerance = std::max(comparison.tolerance, bound.relative_at(bound.scale));
    }
  }
  accuracy.absolute = all.absolute;
  accuracy.relative = comparison.error = all.relative;
  return accuracy;
}

Accuracy judge(const Problem& problem, const Draw& draw, const Arrays& outputs,
               Precision precision) {
  Accuracy accuracy{.passed = false};
  if (!draw.expected.empty()) accuracy = judge_on_host(problem, draw, outputs, precision, false);
  if (!problem.compare) return accuracy;
  const Comparison own = problem.compare(draw.instance, outputs, draw.answers);
  // A problem's own check knows nothing of lower precisions.
  if (!own.passed() && accuracy.passed && precision != Precision::full) return accuracy;
  accuracy.comparison = own;
  accuracy.passed = own.passed();
  return accuracy;
}

bool accepts(const Problem& problem, const Draw& draw, const Arrays& outputs) {
  if (problem.compare) return problem.compare(draw.instance, outputs, draw.answers).passed();
  return judge_on_host(problem, draw, outputs, Precision::full, true).passed;
}

}  // namespace ladder
