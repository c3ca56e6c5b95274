#include "core/kernel_name.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <cctype>
#include <cstdlib>

#include "core/text.hpp"

namespace ladder {
namespace {

bool is_in_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// Replaces each identifier among the template arguments.
template <class Replace>
std::string with_arguments(const std::string& name, const Replace& replace) {
  auto at = std::ranges::find(name, '<');
  std::string text(name.begin(), at);
  while (at != name.end()) {
    const auto end = std::max(at + 1, std::find_if_not(at, name.end(), is_in_name));
    text += replace(std::string(at, end));
    at = end;
  }
  return text;
}

/// The items of the list whose bracket is at `start`.
std::vector<std::string> items_at(const std::string& text, std::size_t start) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char c : text.substr(start + 1)) {
    depth += (c == '<' || c == '(') - (c == '>' || c == ')');
    if (depth < 0) break;
    if (c == ',' && depth == 0) {
      items.emplace_back();
    } else if (c != ' ' || !items.back().empty()) {
      items.back() += c;
    }
  }
  for (std::string& item : items) item.erase(item.find_last_not_of(' ') + 1);
  return items;
}

/// As the demangler writes one: "8", "8u", "true" or "(Mode)2".
std::int64_t integer_argument(const std::string& text) {
  return text == "true" ? 1 : std::strtoll(text.c_str() + (text.rfind(')') + 1), nullptr, 10);
}

std::string demangled_type_or_symbol(const std::string& name) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

}  // namespace

std::string demangled(const std::string& name) {
  // A C function named "f" would come out as the type "float".
  return name.starts_with("_Z") ? demangled_type_or_symbol(name) : name;
}

std::string short_name(const std::string& mangled) {
  std::string outside_brackets;
  int depth = 0;
  for (const char c : demangled(mangled)) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) outside_brackets += c;
    if (c == '>' || c == ')') --depth;
  }
  return outside_brackets.substr(outside_brackets.find_last_of(": ") + 1);
}

const std::map<std::string, Type>& cpp_numbers() {
  static const std::map<std::string, Type> kNumbers = {{"bool", {'b', 1}},
                                                       {"signed char", {'i', 1}},
                                                       {"unsigned char", {'u', 1}},
                                                       {"short", {'i', 2}},
                                                       {"unsigned short", {'u', 2}},
                                                       {"int", {'i', 4}},
                                                       {"unsigned int", {'u', 4}},
                                                       {"long", {'i', 8}},
                                                       {"unsigned long", {'u', 8}},
                                                       {"long long", {'i', 8}},
                                                       {"unsigned long long", {'u', 8}},
                                                       {"float", {'f', 4}},
                                                       {"double", {'f', 8}},
                                                       {"__half", {'f', 2}},
                                                       {"__nv_bfloat16", {'E', 2}},
                                                       {"__nv_fp8_e4m3", {'4', 1}},
                                                       {"__nv_fp8_e5m2", {'5', 1}}};
  return kNumbers;
}

std::string cpp_name(Type type) {
  const auto found = std::ranges::find_if(
      cpp_numbers(), [&](const auto& number) { return number.second == type; });
  return found == cpp_numbers().end() ? type.name() : found->first;
}

std::vector<std::string> parameter_types(const std::string& signature) {
  const std::string type = demangled_type_or_symbol(signature);
  std::vector<std::string> types = items_at(type, type.find("(*)") + 3);
  std::erase(types, "");
  return types;
}

std::string as_code(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{:#}", *real);
  return to_string(value);
}

std::string name_at(const KernelSource& source, const Parameters& knobs) {
  return with_arguments(source.name, [&](const std::string& word) {
    return knobs.contains(word) ? as_code(knobs.at(word)) : word;
  });
}

Parameters compiled_knobs(const KernelSource& source, const Parameters& knobs) {
  Parameters compiled;
  for (const std::string& macro : source.macros) compiled.set(macro, knobs.at(macro));
  with_arguments(source.name, [&](const std::string& word) {
    if (knobs.contains(word)) compiled.set(word, knobs.at(word));
    return word;
  });
  return compiled;
}

void validate_kernel(const KernelSource& source, const Parameters& defaults) {
  for (const std::string& macro : source.macros) {
    if (!defaults.contains(macro))
      throw InputError(fmt::format("the macro '{}' of {} is no knob", macro, source.name));
  }
  const std::size_t opening = source.name.find('<');
  if (opening == std::string::npos) return;
  const std::string built = demangled_type_or_symbol(source.built_name),
                    stem = source.name.substr(0, opening + 1);
  const std::size_t found = built.find(stem, built.find('<'));
  if (found == std::string::npos) return;  // It is known by an alias.
  const auto named = items_at(source.name, opening);
  const auto given = items_at(built, found + opening);
  for (std::size_t i = 0; i < std::min(named.size(), given.size()); ++i) {
    if (!defaults.contains(named[i])) continue;
    const auto* const value = std::get_if<std::int64_t>(&defaults.at(named[i]));
    if (value == nullptr || *value == integer_argument(given[i])) continue;
    throw InputError(fmt::format("the default of '{}' is {}, but its Tunable is of {}{}>", named[i],
                                 *value, stem, join(given)));
  }
}

}  // namespace ladder
