#include <fmt/format.h>

#include <dtl/dtl.hpp>

#include "core/text.hpp"
#include "report/page/html.hpp"

namespace ladder {
namespace {

std::vector<std::string> lines_of(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  return text.empty() ? std::vector<std::string>() : split(text, '\n');
}

}  // namespace

std::string html_diff(std::string_view before, std::string_view after, const std::string& path) {
  dtl::Diff<std::string> diff(lines_of(before), lines_of(after));
  diff.onHuge();
  diff.compose();
  const bool is_whole = before.empty();
  std::string html = fmt::format(
      R"(<pre class="code" data-language="{}">)",
      path.find(".py") != std::string::npos || path.find("cell:") != std::string::npos ? "python"
                                                                                       : "cpp");
  for (const auto& [line, edit] : diff.getSes().getSequence()) {
    const char* const tag = is_whole || edit.type == dtl::SES_COMMON ? "span"
                            : edit.type == dtl::SES_ADD              ? "ins"
                                                                     : "del";
    html += fmt::format("<{0}>{1}</{0}>", tag, html_text(line));
  }
  return html + "</pre>\n";
}

}  // namespace ladder
