#include "problems/teukolsky/inputs.hpp"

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

}  // namespace

Array read_orbit(const std::filesystem::path& file, ladder::Parameters&) {
  if (ladder::has_extension(file, ".npy")) return ladder::read_npy(file);
  std::vector<ladder::DataColumn> columns;
  columns.reserve(kOrbitColumns);
  for (const char* name : kColumnNames) columns.push_back(column_named(name));
  ladder::DataTable table = ladder::read_table(file, columns);
  return Array::from(std::move(table.numbers), {table.rows(), kOrbitColumns});
}

Array read_axis(const std::filesystem::path& file, const std::string& name) {
  if (ladder::has_extension(file, ".npy")) return ladder::read_npy(file);
  auto table = ladder::read_table(file, {column_named(name)}, ladder::TableHeader::optional);
  return Array::from(std::move(table.numbers), {table.rows()});
}

}  // namespace teukolsky
