#include "report/latex_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>

namespace ladder {
namespace {

// clang-format off
/// Braces also keep [ and * from being read as arguments of a \\ before them.
const std::map<std::string_view, std::string_view> kEscapes = {
    {"%", R"(\%)"}, {"&", R"(\&)"}, {"#", R"(\#)"}, {"$", R"(\$)"}, {"{", R"(\{)"}, {"}", R"(\})"},
    {"[", "{[}"}, {"]", "{]}"}, {"*", "{*}"}, {"-", "-{}"}, {"–", "--"}, {"—", "---"},
    {"_", R"(\_\allowbreak{})"}, {"/", R"(/\allowbreak{})"}, {"\\", R"(\textbackslash{})"},
    {"~", R"(\textasciitilde{})"}, {"^", R"(\textasciicircum{})"}, {"|", R"(\textbar{})"},
    {"<", R"(\textless{})"}, {">", R"(\textgreater{})"}, {"\"", R"(\texttt{\char34})"},
    {"`", R"(\textasciigrave{})"}, {"µ", R"(\textmu{})"}, {"’", "'"}};

const std::map<std::string_view, std::string_view> kMathSymbols = {
    {"×", "times"}, {"±", "pm"}, {"≤", "le"}, {"≥", "ge"}, {"≈", "approx"}, {"→", "to"},
    {"∞", "infty"}, {"α", "alpha"}, {"β", "beta"}, {"γ", "gamma"}, {"δ", "delta"},
    {"ε", "epsilon"}, {"θ", "theta"}, {"λ", "lambda"}, {"μ", "mu"}, {"π", "pi"}, {"ρ", "rho"},
    {"σ", "sigma"}, {"τ", "tau"}, {"φ", "phi"}, {"ω", "omega"}, {"Δ", "Delta"}, {"Σ", "Sigma"}};
// clang-format on

/// pdflatex stops at a character that it has no definition for, so there it prints the code point.
std::string with_fallback(std::string_view character) {
  unsigned code = static_cast<unsigned char>(character[0]) & (0x7fU >> character.size());
  for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3f);
  return fmt::format(
      R"(\ifdefined\Umathcode {0}\else\ifcsname u8:\detokenize{{{0}}}\endcsname {0}\else U+{1:04X}\fi\fi{{}})",
      character, code);
}

}  // namespace

std::string latex_text(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    const std::string_view character = text.substr(0, std::max(1, std::countl_one(first)));
    text.remove_prefix(character.size());
    if (std::isalnum(first) != 0 || first == ' ') {
      result += character;
    } else if (const auto escape = kEscapes.find(character); escape != kEscapes.end()) {
      result += escape->second;
    } else if (const auto symbol = kMathSymbols.find(character); symbol != kMathSymbols.end()) {
      result += fmt::format(R"(\ensuremath{{\{}}})", symbol->second);
    } else if (first >= 0x80) {
      result += with_fallback(character);
    } else {
      result += std::iscntrl(first) != 0 ? " " : character;
    }
  }
  return result;
}

}  // namespace ladder
