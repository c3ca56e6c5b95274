#include <gtest/gtest.h>

#include <random>
#include <regex>

#include "report/page/html.hpp"

namespace ladder {
namespace {

std::size_t longest_common(const std::string& a, const std::string& b) {
  std::vector lengths(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      lengths[i + 1][j + 1] =
          a[i] == b[j] ? lengths[i][j] + 1 : std::max(lengths[i][j + 1], lengths[i + 1][j]);
    }
  }
  return lengths.back().back();
}

std::string as_lines(const std::string& letters) {
  std::string text;
  for (const char letter : letters) text += {letter, '\n'};
  return text;
}

TEST(Diff, HoldsBothTextsWithTheFewestChanges) {
  std::mt19937 random(1);
  const auto letters = [&](std::size_t least) {
    std::string text(least + random() % 12, ' ');
    for (char& letter : text) letter = static_cast<char>('a' + random() % 4);
    return text;
  };
  const std::regex line(R"(<(span|ins|del)>(\w)<)");
  for (int trial = 0; trial < 300; ++trial) {
    const std::string before = letters(1), after = letters(0);
    const std::string html = html_diff(as_lines(before), as_lines(after), "step.cu");
    std::string old_side, new_side;
    std::size_t kept = 0;
    for (std::sregex_iterator match(html.begin(), html.end(), line), end; match != end; ++match) {
      if (match->str(1) != "ins") old_side += match->str(2);
      if (match->str(1) != "del") new_side += match->str(2);
      kept += match->str(1) == "span" ? 1 : 0;
    }
    ASSERT_EQ(old_side, before);
    ASSERT_EQ(new_side, after);
    ASSERT_EQ(kept, longest_common(before, after)) << before << " to " << after;
  }
}

}  // namespace
}  // namespace ladder
