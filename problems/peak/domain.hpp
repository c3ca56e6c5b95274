// What the problem accepts. Its declaration and the library both refuse the rest through these
// functions, with an InputError.
#pragma once

#include "problems/peak/peak.hpp"

namespace peak {

/// Of a row of the output.
inline constexpr int kColumns = 4;

std::vector<ladder::Parameter> parameters();

/// The arrays. The reader and the formats are arguments, so that the library need not link them.
std::vector<ladder::Input> inputs(const decltype(ladder::Input::read)& read_planes = {});
std::vector<ladder::Output> outputs(const std::vector<ladder::OutputFormat>& formats = {});

std::int64_t plane_size(const ladder::Instance& instance);

void require_valid_sizes(const ladder::Instance& instance);
void require_valid_index(ladder::View<const std::int64_t> index, std::int64_t plane_size);

}  // namespace peak
