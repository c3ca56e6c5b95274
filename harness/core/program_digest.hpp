#pragma once

#include <cstdint>
#include <string_view>

namespace ladder {

std::uint64_t text_digest(std::string_view text);

/// Changes with this program, and with the libraries that it links.
std::uint64_t program_digest();

}  // namespace ladder
