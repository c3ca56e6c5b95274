// The winners of a tuning as macros, which C, C++ and the preprocessor can all use.
#include <fmt/format.h>

#include <regex>

#include "core/kernel_name.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"
#include "report/formats.hpp"
#include "results/json.hpp"
#include "results/winners.hpp"

namespace ladder {
namespace {

std::string macro_prefix(const std::string& name) {
  std::string prefix = name + "_";
  for (char& c : prefix) {
    const auto byte = static_cast<unsigned char>(c);
    c = std::isalnum(byte) != 0 ? static_cast<char>(std::toupper(byte)) : '_';
  }
  return prefix;
}

std::string macro_value(const Value& value, bool is_compiled) {
  static const std::regex kTypeOrName(R"([\w:<>, ]{1,200})");
  if (std::holds_alternative<Integers>(value) || std::holds_alternative<Reals>(value))
    return "{" + to_string(value) + "}";
  const auto* const text = std::get_if<std::string>(&value);
  if (text == nullptr || (is_compiled && std::regex_match(*text, kTypeOrName)))
    return as_code(value);
  return dump(*text);
}

class Macros {
 public:
  void add(const std::string& scope, const SearchRecord& search, const Row& row) {
    text += '\n';
    for (const auto& [knob, value] : row.knobs) {
      const std::string name =
          macro_prefix("tuned_" + scope) + std::regex_replace(knob, std::regex(R"(\W)"), "_");
      if (!names_.insert(name).second) throw InputError("two winners would both define " + name);
      text +=
          fmt::format("#define {} {}\n", name, macro_value(value, contains(search.compiled, knob)));
    }
  }

  std::string text;

 private:
  std::set<std::string> names_;
};

}  // namespace

std::string as_header(const std::vector<Source>& sources) {
  Macros macros;
  for (const Source& source : sources) {
    for (const TunedVariant& variant : tuned_variants(source.results)) {
      const SearchRecord& first = *variant.searches.front();
      std::string scope = first.problem + "_" + first.variant;
      if (first.sweep.contains(kTypeParameter))
        scope += "_" + to_string(first.sweep.at(kTypeParameter));
      if (!variant.overall.empty()) macros.add(scope, first, *variant.overall.front());
      for (const SearchRecord* search : variant.searches) {
        std::string point = search->case_name;
        for (const auto& [name, value] : search->sweep) {
          if (name != kTypeParameter) point += fmt::format("_{}_{}", name, to_string(value));
        }
        const std::vector<const Row*> finalists = finalists_of(*search, source.results);
        if (finalists.empty()) continue;
        macros.add(fmt::format("{}_{}", scope, point), *search, *finalists.front());
        if (const SearchRecord* other = where_wrong(*finalists.front(), variant))
          macros.text += "// That setting was wrong on the case " + dump(other->case_name) + ".\n";
      }
    }
  }
  if (macros.text.empty()) throw InputError("--format header needs the winners of a `tune`");
  return fmt::format(
      "// Tuned on {}.\n// For each variant: the best single setting, and then the best for each "
      "case.\n#pragma once\n{}",
      dump(machine_of(sources.front().results.context)), macros.text);
}

}  // namespace ladder
