#include "problems/bioheat/tissues.hpp"

#include "ladder/files.hpp"
#include "ladder/table.hpp"

namespace bioheat {
namespace {

using ladder::Array;
using ladder::DataColumn;
using ladder::InputError;
using ladder::Instance;

constexpr int kName = kColumns;
const std::vector<DataColumn> kCsvColumns = {
    {.name = kColumnNames[kLabel]},
    {.name = kColumnNames[kDensity]},
    {.name = kColumnNames[kSpecificHeat]},
    {.name = kColumnNames[kConductivity]},
    {.name = kColumnNames[kPerfusion]},
    {.name = kColumnNames[kFixed], .kind = DataColumn::Kind::flag},
    {.name = "name", .kind = DataColumn::Kind::text, .optional = true}};

bool is_csv(const std::filesystem::path& file) { return !ladder::has_extension(file, ".npy"); }

}  // namespace

Array read_tissues(const std::filesystem::path& file, ladder::Parameters&) {
  if (!is_csv(file)) return ladder::read_npy(file);
  const ladder::DataTable csv = ladder::read_table(file, kCsvColumns);
  if (csv.rows() == 0) throw InputError(file.string() + ": it lists no tissue");
  Array table(ladder::type_of<double>, {csv.rows(), kColumns});
  for (std::int64_t i = 0; i < table.size(); ++i) {
    table.view<double>()[i] = csv.number(i / kColumns, static_cast<int>(i % kColumns));
  }
  check_rows(table.view<const double>(), [&](int row) { return csv.place(row); });
  return table;
}

std::vector<std::string> tissue_names(const Instance& instance) {
  const auto file = instance.files.find("tissues");
  // The array holds no names. A pipe cannot be read again for them.
  if (file == instance.files.end() || !is_csv(file->second) || !is_regular_file(file->second)) {
    return {};
  }
  return ladder::read_table(file->second, kCsvColumns).texts[kName];
}

}  // namespace bioheat
