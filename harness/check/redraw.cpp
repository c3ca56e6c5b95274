#include "check/redraw.hpp"

#include <array>
#include <cstring>

#include "core/default_inputs.hpp"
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
                                    Pattern pattern, Random& random) {
  request.seed = random.bits();
  const auto by_default = [&](Instance& instance) {
    for (const auto& [name, array] : timed.inputs) {
      if (is_fixed(problem, name)) instance.inputs[name] = array.clone();
    }
    generate_inputs(problem, pattern, instance);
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
