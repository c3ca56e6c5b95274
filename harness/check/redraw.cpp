#include "check/redraw.hpp"

#include <array>
#include <cstring>

#include "core/default_inputs.hpp"
#include "core/element.hpp"
#include "core/fields.hpp"
#include "core/shapes.hpp"
#include "core/text.hpp"

namespace ladder {
namespace {

struct Style {
  Pattern pattern;
  const char* description;
};

constexpr std::array<Style, 5> kStyles = {
    {{Pattern::low, " from the lower half of their range"},
     {Pattern::high, " from the upper half of their range"},
     {Pattern::spiked, " that are small but for the last"},
     {Pattern::wide, " with large integers (give the input a range to rule them out)"},
     {Pattern::wide_signed, " with negative integers (give the input a range to rule them out)"}}};

bool is_fixed(const Problem& problem, const std::string& input) {
  return named(problem.inputs, input, "input").fixed;
}

bool has_default_inputs(const Problem& problem, const Request& request) {
  return !problem.perturb && !problem.generate && request.files.empty();
}

/// Whether a launcher that was prepared for one would serve the other.
bool interchangeable(const Problem& problem, const Instance& a, const Instance& b) {
  const auto alike = [&](const auto& first, const auto& second) {
    const Array &x = first.second, &y = second.second;
    return first.first == second.first && x.type() == y.type() && x.shape() == y.shape() &&
           (!is_fixed(problem, first.first) || std::memcmp(x.data(), y.data(), x.bytes()) == 0);
  };
  return std::ranges::equal(a.parameters, b.parameters) &&
         std::ranges::equal(a.inputs, b.inputs, alike);
}

/// From the problem's own generator, or else the default one, and settled like any other inputs.
std::optional<Instance> regenerated(const Problem& problem, Request request, const Instance& timed,
                                    Pattern pattern, Random& random,
                                    std::optional<int> probe = {}) {
  request.seed = random.bits();
  const auto by_default = [&](Instance& instance) {
    for (const auto& [name, array] : timed.inputs) {
      if (is_fixed(problem, name)) instance.inputs[name] = array.clone();
    }
    generate_inputs(problem, pattern, instance, probe);
  };
  Instance instance =
      problem.generate ? make_instance(request) : make_instance(request, by_default);
  if (!interchangeable(problem, timed, instance)) return {};
  return instance;
}

Instance with_own_arrays(const Problem& problem, Instance instance) {
  for (auto& [name, array] : instance.inputs) {
    if (!is_fixed(problem, name)) array = array.clone();
  }
  return instance;
}

/// For inputs whose rules Ladder does not know, so it changes them gently. `reorder` goes further.
Instance disturbed(const Problem& problem, const Instance& timed, bool reorder, Random& random) {
  Instance instance = with_own_arrays(problem, timed);
  std::vector<Array> floats, integers;
  for (const auto& [name, array] : instance.inputs) {
    if (!is_fixed(problem, name)) (has_floats(array.type()) ? floats : integers).push_back(array);
  }
  // Integers beside floats are often indices, whose order may matter.
  for (const Array& array : floats.empty() ? integers : floats) {
    if (reorder || floats.empty()) resample(array, random);
    rescale(array, random);
  }
  return instance;
}

}  // namespace

Redraw nudged(const Problem& problem, const Instance& timed, const Instance& other) {
  Random random(timed.seed, kNudgedRedraw);
  Instance instance = with_own_arrays(problem, timed);
  for (const auto& [name, array] : instance.inputs) {
    if (is_fixed(problem, name) || array.size() == 0) continue;
    const auto at = [](const Array& of, std::int64_t i) { return of.data() + i * of.type().bytes; };
    const Array &to = array, &from = other.inputs.at(name);
    const Type number = fields_of(to.type()).front().type;
    const auto change = [&](std::int64_t i) {
      return modulus(element(number, at(from, i), 0) - element(number, at(to, i), 0));
    };
    // Ones that differ much, and at odd places, which most strides miss.
    for (int taken = 0; taken < 3; ++taken) {
      std::array<std::int64_t, 16> places{};
      for (std::int64_t& i : places) i = std::min(random.integer(0, to.size()) | 1, to.size() - 1);
      const std::int64_t place = std::ranges::max(places, {}, change);
      std::memcpy(at(to, place), at(from, place), to.type().bytes);
    }
  }
  return {instance, " that differ in a few elements"};
}

int useful_probes(const Problem& problem, const Request& request, const Instance& timed) {
  constexpr std::int64_t kInputsToAnOutput = 1000;
  std::int64_t outputs = 0;
  for (const Output& output : problem.outputs)
    outputs += element_count(resolve(output.shape, timed.parameters));
  const auto is_vast = [&](const auto& input) {
    return !is_fixed(problem, input.first) && input.second.size() / kInputsToAnOutput > outputs;
  };
  return has_default_inputs(problem, request) && std::ranges::any_of(timed.inputs, is_vast)
             ? kProbes
             : 0;
}

int usual_redraws(const Problem& problem, const Request& request, const Instance& timed) {
  const auto can_change = [&](const auto& input) {
    return !is_fixed(problem, input.first) && input.second.size() > 0;
  };
  if (std::ranges::none_of(timed.inputs, can_change)) return 0;
  if (problem.perturb || !request.files.empty()) return 1;
  if (problem.generate) return 2;
  Pattern widest = Pattern::spiked;
  for (const Input& input : problem.inputs) widest = std::max(widest, widest_pattern(input));
  return 1 +
         static_cast<int>(std::ranges::find(kStyles, widest, &Style::pattern) - kStyles.begin());
}

std::optional<Instance> reseeded(const Problem& problem, const Request& request,
                                 const Instance& timed, int number) {
  if (!request.files.empty()) return {};
  Random random(timed.seed, number);
  std::optional<Instance> instance = regenerated(problem, request, timed, Pattern::uniform, random);
  // A generator need not heed its seed.
  if (instance && problem.generate && digest_of(problem, *instance) == digest_of(problem, timed))
    return {};
  return instance;
}

std::optional<Redraw> redraw(const Problem& problem, const Request& request, const Instance& timed,
                             int number) {
  Random random(timed.seed, ~static_cast<std::uint64_t>(number));
  if (number >= kFirstProbe) {
    const auto instance =
        regenerated(problem, request, timed, Pattern::spiked, random, number - kFirstProbe);
    if (!instance) return {};
    return Redraw{.instance = *instance,
                  .description = " that are small but for two",
                  .uneven = true,
                  .is_probe = true};
  }
  if (problem.perturb) {
    Instance instance = with_own_arrays(problem, timed);
    problem.perturb(instance, random);
    return Redraw{instance};
  }
  const bool usual = number < usual_redraws(problem, request, timed);
  if (has_default_inputs(problem, request) && usual) {
    const auto [pattern, description] = kStyles.at(number);
    const auto instance = regenerated(problem, request, timed, pattern, random);
    if (!instance) return {};
    const bool wide = pattern == Pattern::wide || pattern == Pattern::wide_signed;
    return Redraw{*instance, description, pattern == Pattern::low || pattern == Pattern::high, wide,
                  !wide};
  }
  // The first draw of a problem's own generator changes the scale, which a seed would not.
  if (const auto instance = number > 0 ? reseeded(problem, request, timed, number) : std::nullopt) {
    return Redraw{*instance, " from another seed"};
  }
  const bool reorder = number >= kFirstBoldRedraw;
  return Redraw{disturbed(problem, timed, reorder, random), reorder ? ", reordered" : ""};
}

}  // namespace ladder
