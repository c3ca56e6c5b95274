#include "core/registry.hpp"

#include <fmt/format.h>

#include <cctype>
#include <set>

#include "core/instance.hpp"
#include "core/kernel_name.hpp"
#include "core/needs.hpp"
#include "core/text.hpp"

namespace ladder {
namespace {

// Inside functions, because registration runs during static initialisation.
std::vector<Problem>& problems() {
  static std::vector<Problem> registered;
  return registered;
}

std::vector<Variant>& variants() {
  static std::vector<Variant> registered;
  return registered;
}

/// Names become parts of row names, NVTX ranges, globs and file names.
void validate_names(const std::vector<std::string>& names, const std::string& kind) {
  std::set<std::string> seen;
  for (const std::string& name : names) {
    const auto allowed = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; };
    if (name.empty() || !std::ranges::all_of(name, allowed)) {
      throw InputError(
          fmt::format("the {} name '{}' must be letters, digits, '_' and '-'", kind, name));
    }
    if (!seen.insert(name).second) {
      throw InputError(fmt::format("two {}s are named '{}'", kind, name));
    }
  }
}

bool has_plain_reference(const Problem& problem) {
  return problem.reference || problem.reference_at;
}

bool is_for(const Variant& variant, const Problem& problem) {
  return variant.problem == problem.name &&
         (!variant.element || !problem.element || variant.element == problem.element);
}

void validate_forms(const Problem& problem) {
  // Sorting two outputs apart would not show whether their elements belong together.
  if (std::ranges::count(problem.outputs, true, &Output::any_order) > 1) {
    throw InputError("only one output can be in any order; make a struct of what goes together");
  }
  for (const Output& output : problem.outputs) {
    if (output.length.empty()) continue;
    const Output& length = named(problem.outputs, output.length, "output to be a length named");
    const auto is_one = [](const Extent& extent) { return extent == Extent(std::int64_t{1}); };
    if (!length.type.is_integer() || !std::ranges::all_of(length.shape, is_one)) {
      throw InputError("the length '" + length.name + "' must be one integer");
    }
  }
}

void validate_declaration(const Problem& problem) {
  validate_names(names_of(problem.parameters), "parameter");
  validate_names(names_of(problem.inputs), "input");
  validate_names(names_of(problem.outputs), "output");
  validate_names(names_of(problem.cases), "case");
  if (problem.outputs.empty()) throw InputError("it declares no output");
  if (problem.cases.empty()) throw InputError("it declares no case");
  if (!has_plain_reference(problem) && problem.trusted_variant.empty()) {
    throw InputError("it needs a reference or a trusted_variant");
  }
  const char kind = problem.outputs.front().type.kind;
  if (problem.reference_at && (problem.outputs.size() > 1 || kind == 'c' || kind == 'V')) {
    throw InputError("reference_at is for a problem with one output, of real numbers");
  }
  if (find_oracle(problem) != nullptr && !problem.reference_at) {
    throw InputError("its AddOracle needs a reference_at to be audited against");
  }
  validate_forms(problem);
  if (problem.oracle.solve && !(problem.oracle.applies && problem.oracle.audit)) {
    throw InputError("its oracle needs applies, solve and audit");
  }
  for (const Input& input : problem.inputs) {
    if (input.types.empty()) throw InputError("input '" + input.name + "' declares no type");
    if (input.range && !(input.range->low <= input.range->high)) {
      throw InputError("the range of input '" + input.name + "' must run from low to high");
    }
  }
  for (const Output& output : problem.outputs) {
    if (!output.in_place) continue;
    const Input& start = named(problem.inputs, output.name, "input for the in-place output");
    if (start.types != std::vector{output.type} || start.shape != output.shape || start.optional) {
      throw InputError("in-place '" + output.name + "' needs an input of its type and shape");
    }
  }
  for (const Case& c : problem.cases) {
    for (const auto& [name, value] : c.parameters) {
      named(problem.parameters, name, "parameter").parse(to_string(value));
    }
  }
}

void validate_ladder(const Problem& problem) {
  std::vector<VariantInfo> ladder;
  for (const Variant* variant : variants_of(problem)) ladder.push_back(variant->info);
  validate_names(names_of(ladder), "variant");
  if (!has_plain_reference(problem))
    named(ladder, problem.trusted_variant, "variant to trust named");
  for (const VariantInfo& info : ladder) {
    if (!info.parent.empty() && find_named(ladder, info.parent) == nullptr) {
      throw InputError(fmt::format("variant '{}' has the unknown parent '{}'; the variants are {}",
                                   info.name, info.parent, join(names_of(ladder))));
    }
    for (const Need& need : info.needs) validate_need(problem, need);
    validate_names(names_of(info.knobs), "knob");
    for (const Parameters& tuning : info.tunings) with_settings(info.knobs, to_settings(tuning));
    for (const KernelSource& kernel : info.kernels) {
      validate_kernel(kernel, with_settings(info.knobs, {}));
    }
    for (const Parameter& knob : info.knobs) {
      for (const Value& value : knob.values) knob.parse(to_string(value));
      if (find_named(problem.parameters, knob.name) == nullptr) continue;
      throw InputError(
          fmt::format("knob '{}' of '{}' has the name of a parameter", knob.name, info.name));
    }
  }
  for (const VariantInfo& info : ladder) {
    const VariantInfo* ancestor = &info;
    for (std::size_t steps = 0; !ancestor->parent.empty(); ++steps) {
      if (steps == ladder.size()) {
        throw InputError("the parents of variant '" + info.name + "' go round in a circle");
      }
      ancestor = find_named(ladder, ancestor->parent);
    }
  }
}

}  // namespace

AddProblem::AddProblem(Problem problem) {
  if (problem.element) {
    const std::string type = problem.element->name();
    problem.parameters.push_back({kTypeParameter, type, "the element type", {type}});
  }
  const auto place = std::ranges::upper_bound(problems(), problem.name, {}, &Problem::name);
  problems().insert(place, std::move(problem));
}

std::string file_name(const Variant& variant) {
  return std::filesystem::path(variant.file).filename();
}

void add_variant(Variant variant) {
  const auto place = std::ranges::upper_bound(variants(), file_name(variant), {}, file_name);
  variants().insert(place, std::move(variant));
}

void append_variant(Variant variant) { variants().push_back(std::move(variant)); }

void keep_problems(const std::set<std::string>& names) {
  std::erase_if(problems(), [&](const Problem& problem) { return !names.contains(problem.name); });
  std::erase_if(variants(),
                [&](const Variant& variant) { return !names.contains(variant.problem); });
}

const std::vector<Problem>& all_problems() { return problems(); }

const Problem& find_problem(const std::string& name, const std::string& type) {
  for (const Problem& problem : problems()) {
    if (problem.name == name && problem.element && problem.element->name() == type) return problem;
  }
  return named(problems(), name, "problem");
}

const Problem& problem_of(const Variant& variant, const Parameters& parameters) {
  const bool typed = parameters.contains(kTypeParameter);
  return find_problem(variant.problem, typed ? to_string(parameters.at(kTypeParameter)) : "");
}

std::string typed_name(const Problem& problem) {
  return problem.name +
         (problem.element ? "/" + kTypeParameter + "=" + problem.element->name() : "");
}

std::vector<const Variant*> variants_of(const Problem& problem) {
  std::vector<const Variant*> found;
  for (const Variant& variant : variants()) {
    if (is_for(variant, problem) && variant.info.kind != Kind::oracle) found.push_back(&variant);
  }
  return found;
}

const Variant* find_oracle(const Problem& problem) {
  for (const Variant& variant : variants()) {
    if (is_for(variant, problem) && variant.info.kind == Kind::oracle) return &variant;
  }
  return nullptr;
}

const Variant& find_variant(const Problem& problem, const std::string& name) {
  std::vector<std::string> names;
  for (const Variant* variant : variants_of(problem)) {
    if (variant->info.name == name) return *variant;
    names.push_back(variant->info.name);
  }
  throw unknown_name("variant", name, names);
}

void validate_registry() {
  std::set<std::string> seen;
  for (const Problem& problem : problems()) {
    validate_names({problem.name}, "problem");
    const bool has_untyped_twin = !problem.element != !find_problem(problem.name).element;
    if (!seen.insert(typed_name(problem)).second || has_untyped_twin) {
      throw InputError("two problems are named '" + problem.name +
                       "'; if they are its types, set each one's element");
    }
  }
  for (const Variant& variant : variants()) {
    if (std::ranges::any_of(problems(), [&](const Problem& p) { return is_for(variant, p); }))
      continue;
    throw InputError(fmt::format("variant '{}' is for the unknown problem '{}'{}",
                                 variant.info.name, variant.problem,
                                 variant.element ? " of " + variant.element->name() : ""));
  }
  for (const Problem& problem : problems()) {
    try {
      validate_declaration(problem);
      validate_ladder(problem);
    } catch (const InputError& error) {
      throw InputError(fmt::format("problem '{}': {}", typed_name(problem), error.what()));
    }
  }
}

std::string role_of(const VariantInfo& info) {
  if (info.kind == Kind::peer) return "peer";
  if (info.kind == Kind::demonstration) return "demonstration";
  return info.place == Place::cpu ? "cpu" : "gpu";
}

std::string to_string(Precision precision) {
  constexpr const char* kNames[] = {"", "FP32", "TF32", "FP16", "BF16", "FP8"};
  return kNames[static_cast<int>(precision)];
}

std::string to_string(Clock clock) {
  return clock == Clock::wall ? "wall" : clock == Clock::device ? "device" : "total";
}

}  // namespace ladder
