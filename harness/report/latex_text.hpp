#pragma once

#include <string>
#include <string_view>

namespace ladder {

/// LaTeX that prints `text`, which is UTF-8, as it is.
std::string latex_text(std::string_view text);

}  // namespace ladder
