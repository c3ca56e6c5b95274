// The parts of the page. Each returns HTML, in which users' text is only text.
#pragma once

#include <string>
#include <string_view>

#include "report/families.hpp"
#include "report/table.hpp"

namespace ladder {

std::string html_text(std::string_view text);

std::string html_table(const Table& table);

/// The steps as a tree. Each opens to its gains, its counters and its diff against its parent.
std::string html_tree(const Family& family);

/// `after` against `before`, which may be empty. `path` gives the language.
std::string html_diff(std::string_view before, std::string_view after, const std::string& path);

/// Rate against case, as lines. Empty for a family of one ladder.
std::string html_rate_figure(const Family& family);

/// CMake defines these, from page.css, page.js and Prism.
extern const char* const kPageStyle;
extern const char* const kPageScript;
extern const char* const kHighlighter;

}  // namespace ladder
