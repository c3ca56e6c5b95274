// What the problem accepts. Its declaration and the library both refuse the rest through these
// functions, with an InputError. An Instance beside an array only names files in the message.
#pragma once

#include <array>
#include <span>

#include "problems/teukolsky/teukolsky.hpp"

namespace teukolsky {

/// In the order of Particle's members.
inline constexpr std::array<const char*, kOrbitColumns> kColumnNames = {
    "rp",    "tp",      "phip",    "drdt",   "d2rdt2",  "d3rdt3",
    "dthdt", "d2thdt2", "d3thdt3", "dphidt", "d2phidt2"};

std::vector<ladder::Parameter> parameters();

using Reader = decltype(ladder::Input::read);

/// The arrays. Readers are arguments, so that the library need not link them.
std::vector<ladder::Input> inputs(const Reader& read_orbit = {}, const Reader& read_r = {},
                                  const Reader& read_th = {});
std::vector<ladder::Output> outputs();

std::span<Particle<double>> orbit_of(const ladder::Instance& instance);

void require_valid_constants(const ladder::Instance& instance);
void require_valid_radii(const ladder::Instance& instance);
void require_valid_orbit(const ladder::Instance& instance, const Constants<double>& given,
                         std::span<const Particle<double>> orbit);
void require_valid_angles(const ladder::Instance& instance, ladder::View<const double> th);
void require_valid_window(const ladder::Instance& instance, std::int64_t first, std::int64_t nr,
                          std::int64_t grid);

/// Checks everything, and sets `nr` where the call uses the whole grid.
void settle(ladder::Instance& instance);

}  // namespace teukolsky
