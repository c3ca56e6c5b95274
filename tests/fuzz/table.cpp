// The table reader, asked for columns as atom lists, axes and tissue tables ask for them.
#include "ladder/table.hpp"

#include <charconv>
#include <cmath>

#include "fuzz.hpp"
#include "ladder/text_file.hpp"

namespace {

using namespace ladder;

void test_columns(const fuzz::File& file, const std::vector<DataColumn>& columns,
                  TableHeader header) {
  fuzz::unless_refused([&] {
    const DataTable table = read_table(file.path(), columns, header);
    fuzz::require(std::ssize(table.numbers) == table.rows() * std::ssize(columns), "rows are full");
    fuzz::require(std::ranges::all_of(table.numbers, [](double x) { return std::isfinite(x); }),
                  "numbers are finite");
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const bool text = table.present[i] && columns[i].kind == DataColumn::Kind::text;
      fuzz::require(std::ssize(table.texts[i]) == (text ? table.rows() : 0), "texts are full");
    }
  });
}

void test_number(std::string_view word) {
  double ours = 0, standard = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), standard);
  if (error != std::errc{} || std::isnan(standard)) return;
  fuzz::require(read_real({word.begin(), end}, ours) && ours == standard &&
                    std::signbit(ours) == std::signbit(standard),
                "a plain number reads as in the standard library");
}

}  // namespace

void fuzz::test(std::string_view bytes) {
  test_number(bytes);
  const File file(".csv", bytes);
  test_columns(file,
               {{.name = "x", .any_unit = true},
                {.name = "y", .any_unit = true},
                {.name = "z", .any_unit = true}},
               TableHeader::optional);
  test_columns(file, {{.name = "r"}}, TableHeader::optional);
  test_columns(file,
               {{.name = "density_kg_m3"},
                {.name = "fixed", .kind = DataColumn::Kind::flag},
                {.name = "name", .kind = DataColumn::Kind::text, .optional = true}},
               TableHeader::required);
}
