// The `tissues` input: a row of float64 for each tissue.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ladder/problem.hpp"
#include "reference/bioheat.hpp"

namespace bioheat {

using reference::Tissue;

enum Column { kLabel, kDensity, kSpecificHeat, kConductivity, kPerfusion, kFixed, kColumns };

inline constexpr std::array<const char*, kColumns> kColumnNames = {
    "label", "density_kg_m3", "specific_heat_J_kg_K", "conductivity_W_m_K", "perfusion_ml_min_kg",
    "fixed"};

std::vector<Tissue> tissues_in(ladder::View<const double> table);
/// Labels the tissues 0, 1, 2...
ladder::Array table_of(const std::vector<Tissue>& tissues);

/// Refuses a bad row, which `place` names for the message. Returns the row of each label.
std::map<int, int> check_rows(ladder::View<const double> table,
                              const std::function<std::string(int)>& place);

/// Refuses a bad table or a label that it lacks. Then renumbers: `labels` become bytes that index
/// the rows of `tissues`. Returns each row's name for messages, such as "3 (csf)".
std::vector<std::string> settle_tissues(ladder::Instance& instance,
                                        const std::vector<std::string>& given_names);

}  // namespace bioheat
