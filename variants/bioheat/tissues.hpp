// The `tissues` input: a row of float64 for each tissue.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ladder/problem.hpp"
#include "reference/bioheat.hpp"

namespace bioheat {

using reference::Tissue;

enum Column { kLabel, kDensity, kSpecificHeat, kConductivity, kPerfusion, kFixed, kColumns };

std::vector<Tissue> tissues_in(ladder::View<const double> table);
/// Labels the tissues 0, 1, 2...
ladder::Array table_of(const std::vector<Tissue>& tissues);

/// From CSV, or from .npy with the columns above.
ladder::Array read_tissues(const std::filesystem::path& file, ladder::Parameters& found);

/// Refuses a bad table or a label that it lacks. Then renumbers: `labels` become bytes that index
/// the rows of `tissues`. Returns each row's name for messages, such as "3 (csf)".
std::vector<std::string> settle_tissues(ladder::Instance& instance);

}  // namespace bioheat
