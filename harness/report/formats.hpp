// Tables as text in each format. Whatever a name contains, it stays a name.
#pragma once

#include <string>
#include <vector>

#include "report/ladders.hpp"
#include "report/table.hpp"

namespace ladder {

struct Document {
  std::vector<Table> tables;
  std::vector<std::string> paragraphs = {};
};

std::string as_text(const Document& document);
std::string as_markdown(const Document& document);

/// Needs booktabs and siunitx. `width` is as in Style.
std::string as_latex(const Document& document, const std::string& width = "");

/// One page that loads nothing, with each ladder as a tree, and then `ending`.
std::string as_html(const std::vector<Ladder>& ladders, const Document& ending,
                    const std::string& title);

/// Defines \LadderValue{row}{figure} for every figure of every step.
std::string latex_macros(const std::vector<Ladder>& ladders);

/// A macro for each knob of each winner of a `tune`.
std::string as_header(const std::vector<Source>& sources);

/// A line for each step, at full precision.
std::string as_csv(const std::vector<Ladder>& ladders);

}  // namespace ladder
