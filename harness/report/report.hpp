#pragma once

#include <string>
#include <vector>

#include "report/layouts.hpp"
#include "report/styling.hpp"

namespace ladder {

inline const std::vector<std::string> kFormats = {"text", "md", "latex", "csv", "html", "header"};
inline const std::vector<std::string> kLayouts = {
    "ladder", "cases",    "sweeps",  "cards",  "means",  "counters",  "survey",
    "worst",  "headline", "methods", "macros", "tuning", "sustained", "rates"};

struct ReportOptions {
  std::string format = "text";
  std::string layout = "ladder";
  LadderOptions ladders = {};
  RateOptions rates = {};
  Style style = {};
  bool methods = true;
  /// Sentences on what the report lacks. CSV has no place for them.
  std::vector<std::string> gaps = {};
};

std::string make_report(const std::vector<Source>& sources, const ReportOptions& options);

}  // namespace ladder
