#include "problems/teukolsky/inputs.hpp"

#include <fmt/format.h>

#include <numbers>

#include "ladder/files.hpp"
#include "ladder/table.hpp"
#include "problems/teukolsky/domain.hpp"

namespace teukolsky {
namespace {

using ladder::Array;

/// Lengths and times share the unit of M, whatever it is called.
ladder::DataColumn column_named(const std::string& name) {
  return {.name = name, .any_unit = true, .radians = true};
}

Array read_axis(const std::filesystem::path& file, const std::string& name) {
  if (ladder::has_extension(file, ".npy")) return ladder::read_npy(file, {ladder::type_of<double>});
  auto table = ladder::read_table(file, {column_named(name)}, ladder::TableHeader::optional);
  return Array::from(std::move(table.numbers), {table.rows()});
}

}  // namespace

Array read_orbit(const std::filesystem::path& file, ladder::Parameters&) {
  if (ladder::has_extension(file, ".npy")) return ladder::read_npy(file);
  std::vector<ladder::DataColumn> columns;
  columns.reserve(kOrbitColumns);
  for (const char* name : kColumnNames) columns.push_back(column_named(name));
  ladder::DataTable table = ladder::read_table(file, columns);
  return Array::from(std::move(table.numbers), {table.rows(), kOrbitColumns});
}

Array read_radii(const std::filesystem::path& file, ladder::Parameters&) {
  return read_axis(file, "r");
}

Array read_angles(const std::filesystem::path& file, ladder::Parameters&) {
  // As in 3.1416, 3.141593 and float32's pi.
  constexpr double kRounding = 1e-5;
  Array angles = read_axis(file, "th");
  for (double& angle : angles.view<double>()) {
    const double nearest = std::clamp(angle, 0.0, std::numbers::pi);
    if (angle == nearest || !(std::abs(angle - nearest) < kRounding)) continue;
    ladder::remark_on(file, fmt::format("{} is taken as {}", angle, nearest == 0 ? "0" : "pi"));
    angle = nearest;
  }
  return angles;
}

}  // namespace teukolsky
