#include "core/registry.hpp"

#include <fmt/format.h>

#include <cctype>
#include <set>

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

void validate_declaration(const Problem& problem) {
  validate_names(names_of(problem.parameters), "parameter");
  validate_names(names_of(problem.inputs), "input");
  validate_names(names_of(problem.outputs), "output");
  validate_names(names_of(problem.cases), "case");
  if (problem.outputs.empty()) throw InputError("it declares no output");
  if (problem.cases.empty()) throw InputError("it declares no case");
  if (!problem.reference && problem.trusted_variant.empty()) {
    throw InputError("it needs a reference or a trusted_variant");
  }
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
  if (!problem.reference) named(ladder, problem.trusted_variant, "variant to trust named");
  for (const VariantInfo& info : ladder) {
    if (!info.parent.empty() && find_named(ladder, info.parent) == nullptr) {
      throw InputError(fmt::format("variant '{}' has the unknown parent '{}'; the variants are {}",
                                   info.name, info.parent, join(names_of(ladder))));
    }
    for (const Need& need : info.needs) validate_need(problem, need);
    for (const Parameter& knob : info.knobs) {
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
  const auto place = std::ranges::upper_bound(problems(), problem.name, {}, &Problem::name);
  problems().insert(place, std::move(problem));
}

void add_variant(Variant variant) {
  variant.file = std::filesystem::path(variant.file).filename();
  const auto place = std::ranges::upper_bound(variants(), variant.file, {}, &Variant::file);
  variants().insert(place, std::move(variant));
}

const std::vector<Problem>& all_problems() { return problems(); }

const Problem& find_problem(const std::string& name) { return named(problems(), name, "problem"); }

std::vector<const Variant*> variants_of(const Problem& problem) {
  std::vector<const Variant*> found;
  for (const Variant& variant : variants()) {
    if (variant.problem == problem.name) found.push_back(&variant);
  }
  return found;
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
  validate_names(names_of(problems()), "problem");
  for (const Variant& variant : variants()) {
    if (find_named(problems(), variant.problem) != nullptr) continue;
    throw InputError(fmt::format("variant '{}' is for the unknown problem '{}'", variant.info.name,
                                 variant.problem));
  }
  for (const Problem& problem : problems()) {
    try {
      validate_declaration(problem);
      validate_ladder(problem);
    } catch (const InputError& error) {
      throw InputError(fmt::format("problem '{}': {}", problem.name, error.what()));
    }
  }
}

std::string role_of(const VariantInfo& info) {
  if (info.kind == Kind::peer) return "peer";
  if (info.kind == Kind::demonstration) return "demonstration";
  return info.place == Place::cpu ? "cpu" : "gpu";
}

std::string to_string(Clock clock) {
  return clock == Clock::wall ? "wall" : clock == Clock::device ? "device" : "total";
}

}  // namespace ladder
