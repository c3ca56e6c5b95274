#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "ladder/array.hpp"

namespace ladder {

/// Stores the elements of `from` at `to` as `type`, by the rules of Array::converted. `from` may be
/// a part of an array: a refusal names its element i as `position(i)`.
void convert(const Array& from, Type type, std::byte* to,
             const std::function<std::int64_t(std::int64_t)>& position);

}  // namespace ladder
