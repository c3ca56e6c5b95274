#include "core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>

namespace ladder {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

InputError unknown_name(const std::string& kind, const std::string& name,
                        const std::vector<std::string>& choices) {
  const std::string help = choices.empty() ? "" : "; the choices are " + join(choices);
  return InputError{fmt::format("there is no {} '{}'{}", kind, name, help)};
}

}  // namespace ladder
