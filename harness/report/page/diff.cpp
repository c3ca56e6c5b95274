#include <fmt/format.h>

#include <ranges>
#include <unordered_map>

#include "core/text.hpp"
#include "report/page/html.hpp"

namespace ladder {
namespace {

std::vector<std::string> lines_of(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  return text.empty() ? std::vector<std::string>() : split(text, '\n');
}

/// A line that both texts have, and the index of the match before it.
struct Match {
  std::int64_t before, after, previous = -1;
};

/// A longest common subsequence, by Hunt and Szymanski's method.
std::vector<Match> common_lines(const std::vector<std::string>& before,
                                const std::vector<std::string>& after) {
  std::unordered_map<std::string_view, std::vector<std::int64_t>> places;
  for (const auto [place, line] : std::views::enumerate(after)) places[line].push_back(place);
  std::vector<Match> matches;
  const auto place_of = [&](std::int64_t match) { return matches[match].after; };
  // For each length, the chain of matches that ends soonest in `after`.
  std::vector<std::int64_t> ends;
  for (const auto [row, line] : std::views::enumerate(before)) {
    for (const std::int64_t place : places[line] | std::views::reverse) {
      auto end = std::ranges::lower_bound(ends, place, {}, place_of);
      if (end != ends.end() && place_of(*end) == place) continue;
      if (end == ends.end()) end = ends.emplace(end);
      *end = std::ssize(matches);
      matches.push_back({row, place, end == ends.begin() ? -1 : end[-1]});
    }
  }
  std::vector<Match> common;
  for (std::int64_t i = ends.empty() ? -1 : ends.back(); i >= 0; i = matches[i].previous)
    common.push_back(matches[i]);
  std::ranges::reverse(common);
  return common;
}

}  // namespace

std::string html_diff(std::string_view before, std::string_view after, const std::string& path) {
  const std::vector<std::string> old_lines = lines_of(before), new_lines = lines_of(after);
  std::string html = fmt::format(R"(<pre class="code" data-language="{}">)",
                                 path.contains(".py") || path.contains("cell:") ? "python" : "cpp");
  const auto add = [&](const char* tag, const std::string& line) {
    html += fmt::format("<{0}>{1}</{0}>", before.empty() ? "span" : tag, html_text(line));
  };
  std::int64_t old_line = 0, new_line = 0;
  const auto add_changes_up_to = [&](const Match& match) {
    while (old_line < match.before) add("del", old_lines[old_line++]);
    while (new_line < match.after) add("ins", new_lines[new_line++]);
  };
  for (const Match& match : common_lines(old_lines, new_lines)) {
    add_changes_up_to(match);
    add("span", new_lines[new_line++]);
    ++old_line;
  }
  add_changes_up_to({std::ssize(old_lines), std::ssize(new_lines)});
  return html + "</pre>\n";
}

}  // namespace ladder
