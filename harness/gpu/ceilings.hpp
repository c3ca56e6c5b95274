#pragma once

#include "gpu/gpu.hpp"

namespace ladder {

Ceilings measure_card_ceilings(Gpu& gpu);

}  // namespace ladder
