// All that a study needs.
#pragma once

#include "ladder/problem.hpp"
#include "ladder/variant.hpp"
