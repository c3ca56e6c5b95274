// Extents such as "rows + 1": whole numbers and parameters, with + - * / and brackets.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace ladder {

/// Division rounds down. Throws InputError for a malformed expression or an overflow.
std::int64_t evaluate(const std::string& expression,
                      const std::function<std::int64_t(const std::string& name)>& value_of);

}  // namespace ladder
