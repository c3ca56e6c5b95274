#include "variants/teukolsky/inputs.hpp"

#include "ladder/files.hpp"
#include "ladder/table.hpp"
#include "variants/teukolsky/domain.hpp"

namespace teukolsky {

using ladder::Array;

Array read_orbit(const std::filesystem::path& file, ladder::Parameters&) {
  if (ladder::has_extension(file, ".npy")) return ladder::read_npy(file);
  std::vector<ladder::DataColumn> columns;
  columns.reserve(kOrbitColumns);
  for (const char* name : kColumnNames) columns.push_back({.name = name});
  const ladder::DataTable table = ladder::read_table(file, columns);
  return Array::from(table.numbers, {table.rows(), kOrbitColumns});
}

Array read_axis(const std::filesystem::path& file, const std::string& name) {
  if (ladder::has_extension(file, ".npy")) return ladder::read_npy(file);
  const auto table = ladder::read_table(file, {{.name = name}}, ladder::TableHeader::optional);
  return Array::from(table.numbers, {table.rows()});
}

}  // namespace teukolsky
