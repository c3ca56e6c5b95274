#include "ladder/table.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "ladder/errors.hpp"
#include "ladder/files.hpp"
#include "ladder/random.hpp"
#include "ladder/text_file.hpp"

namespace ladder {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::vector<DataColumn> kPoint = {{.name = "x", .any_unit = true},
                                        {.name = "y", .any_unit = true},
                                        {.name = "z", .any_unit = true}};

class ReadTable : public testing::Test {
 protected:
  DataTable read(const std::string& text, const std::vector<DataColumn>& columns = kPoint,
                 TableHeader header = TableHeader::optional) const {
    write_stream(file_, [&](std::ostream& out) { out << text; });
    return read_table(file_, columns, header);
  }

  const std::filesystem::path& file() const { return file_; }

  void TearDown() override { std::filesystem::remove(file_); }

 private:
  std::filesystem::path file_ = testing::TempDir() + std::to_string(getpid()) + "table.csv";
};

TEST_F(ReadTable, GivesTheSameNumbersHoweverTheyWereSaved) {
  for (const char* text : {
           "x,y,z\n1.5,-2,300\n0.25,5,6\n",
           "1.5,-2,300\n0.25,5,6",
           "\xEF\xBB\xBFx,y,z\r\n1.5,-2,300\r\n0.25,5,6\r\n",
           "x,y,z\r1.5,-2,300\r0.25,5,6\r",
           "X\tY\tZ\n1.5\t-2\t300\n0.25\t5\t6\n",
           "sep=;\nx;y;z\n1,5;-2;300\n0,25;5;6\n",
           "1,5;-2;300\n0,25;5;6\n",
           "1,5 -2 300\n0,25 5 6\n",
           "\"x\",\"y\",\"z\"\n\"1,5\",\"-2\",\"300\"\n\"0,25\",\"5\",\"6\"\n",
           ",z,note,x,y\n0,300,\"a, \"\"b\"\"\nc\",1.5,-2\n1,6,,0.25,5\n",
           "Atoms of run 7,,\n,,\nx (nm),y [nm], z \n1.5, -2, 300,\n,,\n\n.25,+5,6,,\n",
           "Atoms of run 7\n1.5,-2,300\n0.25,5,6\n",
           "# z y x\n  300 -2\t1.5 \n# a remark\n6 5 2.5e-1\n",
           "# the x y z of each atom\n1.5 -2 3.0D+02\n0.25 5 6\n",
           "# z (nm) y (nm) x (nm)\n300 -2 1.5\n6 5 0.25\n",
           "# id x y z weight\n1 1.5 -2 300 1\n2 0.25 5 6 1\n",
           "id z [nm] y [nm] x [nm]\n1 300 -2 1.5\n2 6 5 0.25\n",
           "# x_nm,y_nm,z_nm\n1.5,-2,300\n0.25,5,6\n",
           "# my xyz file\n1.5 -2 300\n0.25 5 6\n",
           "# a slab in the x y plane\n1.5 -2 300\n0.25 5 6\n",
           "# y,x,z\n-2,1.5,300\n5,0.25,6\n",
           "x,y,z\r\r\n1.5,-2,300\r\r\n0.25,5,6\r\r\n",
           "atom,x,y,z\n,nm,[nm],-\nAl,1.5,-2,300\nAl,0.25,5,6\n",
           "x,y,z\n1.5,−2,300\n2.5e−1,5,6\n",
           ",1.5,,-2,300\n,0.25,,5,6\n",
           "x;;y;z\n1,5;;-2;300\n2.5e-01;;5;6\n",
           "x,y,z,kind\n1.5,-2,300,mean\n0.25,5,6,mean\n",
       }) {
    EXPECT_THAT(read(text).numbers, ElementsAre(1.5, -2, 300, 0.25, 5, 6)) << text;
  }
}

TEST_F(ReadTable, NamesTheLineAndValueOfWhatIsBadOrAmbiguous) {
  const std::pair<std::string, const char*> faults[] = {
      {"", "table.csv: there is no header with the columns x, y, z"},
      {"x,y\n1,2\n", "table.csv, line 1: the header lacks z"},
      {"x,y,z,X\n1,2,3,4\n", "line 1: two columns are named 'x'"},
      {"a,b,c\n1,2,3\n", "line 1: 'a,b,c' is neither"},
      {"1,2,oops\n1,2,3\n", "line 1: '1,2,oops' is neither"},
      {"1,2\n1,2,3\n", "line 1: '1,2' is neither"},
      {"# axis order (z, y, x)\n1 2 3\n", "seems to name other columns"},
      {"# r theta phi\n1 2 3\n", "seems to name other columns"},
      {"x,y,z\nnm,nm,um\n1,2,3\n", "line 1: its columns are in different units"},
      {",x,y,z\n0,1,2,3\nmin,1,2,3\nmax,1,2,3\n", "seems to sum up"},
      {"0,1,2\n1.5,2,3\n", "line 1: '0,1,2' may be a row, or the numbers that pandas"},
      {",0,1,2\n0,1.5,2,3\n", "line 1: ',0,1,2' may be a row, or the numbers that pandas"},
      {"0,5.7,2\n1,3.5,3\n2,1.5,4\n3,7.5,5\n", "a column that numbers the rows"},
      {"# id x y\n1 2 3\n", "line 1: '# id x y' seems to name other columns"},
      {"# z_nm,y_nm,x_nm\n1,2,3\n", "line 1: '# z_nm,y_nm,x_nm' seems to name"},
      {"# run 7\n# columns: pos_y pos_x pos_z\n1 2 3\n", "line 2: '# columns: pos_y"},
      {"1,2,3,4\n", "line 1: '1,2,3,4' has 4 values; add a header"},
      {"x,y,z\r\n\r\n1,2,3\r\n1,2\r\n", "line 4: '1,2' has 2 values, not 3"},
      {"x,y,z\n1,5,2,3\n", "line 2: '1,5,2,3' has 4 values, not 3"},
      {"x,y,z\n1,,3\n", "line 2: y is empty"},
      {"x,y,z\n1,2,3\n#N/A,2,3\n", "line 3: x is '#N/A'"},
      {"id,x,y,z\n#1,1,2,3\n2,4,5,6\n", "line 2: '#1,1,2,3' may be a row or a comment"},
      {"colour;z;y;x\nred;1;2;3\n#ff0000;4,5;5;6\n", "line 3: '#ff0000;4,5;5;6' may be a row"},
      {"1;2;3\n#DIV/0!;2;3\n", "line 2: x is '#DIV/0!'"},
      {"#REF!,2,3\n1,2,3\n", "line 1: '#REF!,2,3'"},
      {"x,y,z\n1,2,3 nm\n", "line 2: z is '3 nm'"},
      {"x,y,z\n1,nan,3\n", "line 2: y is 'nan'"},
      {"x,y,z\n1,1e999,3\n", "line 2: y is '1e999'"},
      {"x,y,z\n1,\"2,3\n", "line 2: '1,\"2,3' has a stray quote"},
      {"x,y,z\n\"1,896.5\",2,3\n", "line 2: x is '1,896.5'"},
      {"x;y;z\n0,5;2;3\n1.116;2;3\n", "line 3: '1.116' and '0,5' on line 2 mix"},
      {"x;y;z\n1.116;2;3\n", "line 2: '1.116' may have"},
      {"x\ty\tz\n1,116\t2\t3\n", "line 2: '1,116' may have"},
      {"x;y;z\n1,116;2.5e-3;3\n", "line 2: '1,116' may have"},
      {"x;y;z\n−1.116;2;3\n", "line 2: '−1.116' may have"},
      {"x;y;z\n1 896,5;2;3\n", "save it without thousands separators"},
      {"x,y,z\nn/a,n/a,n/a\n1,2,3\n", "line 2: x is 'n/a'"},
      {"x,y,z\n1 nm,2 nm,3 nm\n1,2,3\n", "line 2: x is '1 nm'"},
      {"x,y,z\nnm,2,3\n1,2,3\n", "line 2: x is 'nm'"},
      {"x,y,z\n1,2,3\nnm,nm,nm\n", "line 3: x is 'nm'"},
      {"x,y,z\n1,+-2,3\n", "line 2: y is '+-2'"},
      {"x,y,z\n1,\x1b[2J,3\n", "line 2: y is '?[2J'"},
      {"1,,2,3\n4,5,6,7\n", "line 2: '4,5,6,7' fills column 2, which is empty on line 1"},
      {"atom,x,y,z\nAl,1,2,3\nTotal:,1,2,3\n\n", "line 3: 'Total:,1,2,3' seems to sum up"},
      {std::string("\xFF\xFEx\0", 4), "UTF-16"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { read(fault.first); }, ThrowsMessage<InputError>(HasSubstr(fault.second)));
  }
  EXPECT_THROW(read("1,2,3\n", kPoint, TableHeader::required), InputError);
}

TEST_F(ReadTable, ReadsTextFlagsAndOptionalColumns) {
  const std::vector<DataColumn> columns = {{.name = "density_kg_m3"},
                                           {.name = "name", .kind = DataColumn::Kind::text},
                                           {.name = "fixed", .kind = DataColumn::Kind::flag},
                                           {.name = "weight", .optional = true}};
  const DataTable table =
      read("Name,Fixed,Density (kg/m3)\ngrey matter,no,1045\n\nair,TRUE,1.16\n", columns);
  EXPECT_THAT(table.numbers, ElementsAre(1045, 0, 0, 0, 1.16, 0, 1, 0));
  EXPECT_THAT(table.texts[1], ElementsAre("grey matter", "air"));
  EXPECT_THAT(table.present, ElementsAre(true, true, true, false));
  EXPECT_THAT(table.place(1), testing::EndsWith("table.csv, line 4"));
  EXPECT_THROW(read("name,fixed,density_kg_m3\nair,2,1\n", columns), InputError);
  EXPECT_THROW(read("name,fixed,density (g/cm3)\nair,1,1\n", columns), InputError);
}

TEST_F(ReadTable, AUnitMayCompleteANameButNotContradictIt) {
  const std::vector<DataColumn> density = {{.name = "density_kg_m3"}};
  for (const char* header : {"Density\nkg/m3", "Density (kg/m³)", "density_kg_m3\nkg/m^3"}) {
    EXPECT_THAT(read(header + std::string("\n1045\n"), density).numbers, ElementsAre(1045));
  }
  EXPECT_THAT([&] { read("density_kg_m3\ng/m3\n1\n", density); },
              ThrowsMessage<InputError>(HasSubstr("in 'g/m3' is not in the unit of")));

  const std::vector<DataColumn> angle = {{.name = "th", .any_unit = true, .radians = true}};
  EXPECT_THAT(read("th\nrad\n1.5\n", angle).numbers, ElementsAre(1.5));
  for (const char* text : {"th (deg)\n1.5\n", "# th (deg)\n1.5\n", "th\n°\n1.5\n"}) {
    EXPECT_THAT([&] { read(text, angle); }, ThrowsMessage<InputError>(HasSubstr("not in radians")));
  }
}

TEST_F(ReadTable, ALargeTableIsReadInPartsAsIfInOne) {
  // Each note has lines that would pass for rows, were a part to start inside it.
  constexpr int kRows = 60'000, kLinesPerRow = 3;
  std::string text = "x,y,z,note\n";
  std::vector<double> expected;
  for (int row = 0; row < kRows; ++row) {
    text += std::to_string(row) + ",0.5,2,\"see\n7,7,7,\n8,8,8,\"\r\n";
    expected.insert(expected.end(), {1.0 * row, 0.5, 2});
  }
  const DataTable table = read(text);
  EXPECT_EQ(table.numbers, expected);
  EXPECT_EQ(table.lines.back(), 2 + (kRows - 1) * kLinesPerRow);
  EXPECT_THAT([&] { read(text + "1,oops,3,\n"); },
              ThrowsMessage<InputError>(HasSubstr("line 180002: y is 'oops'")));
  EXPECT_THAT([&] { read(text + "1,\"2,5\",3,\n"); },
              ThrowsMessage<InputError>(HasSubstr("line 180002: '2,5' and '0.5' on line 2 mix")));
}

TEST_F(ReadTable, ReadsBackWhatWasWritten) {
  std::vector<float> values = {-1.2345678e15F, -1.17549435e-38F, -0.00012345678F};
  Random random(1);
  while (values.size() < 3 * 30'001) {
    values.push_back(std::ldexp(random.normal(), static_cast<int>(random.integer(-120, 120))));
  }
  write_table(file(), {"x", "y", "z"}, {values.data(), std::ssize(values)});
  const std::vector<double> numbers = read_table(file(), kPoint).numbers;
  EXPECT_EQ(std::vector<float>(numbers.begin(), numbers.end()), values);
}

TEST(ReadReal, RoundsAsTheStandardLibraryDoes) {
  Random random(1);
  for (int trial = 0; trial < 100'000; ++trial) {
    std::string word = std::to_string(random.bits()).substr(0, random.integer(1, 18));
    word.insert(random.integer(0, std::ssize(word)), 1, '.');
    if (trial % 2 == 0) word.insert(0, 1, '-');
    double value = 0;
    ASSERT_TRUE(read_real(word, value)) << word;
    ASSERT_EQ(value, std::stod(word)) << word;
  }
  for (const char* word : {"", "-", ".", "1,5", "1.2.3", "1-", "+", "0x10"}) {
    double value = 0;
    EXPECT_FALSE(read_real(word, value)) << word;
  }
}

TEST_F(ReadTable, ALoneColumnLosesNoValue) {
  const std::vector<DataColumn> angle = {{.name = "th", .any_unit = true}};
  for (const char* text : {"th,\n1.5,\n2,\n", "1.5,\n2,\n", "th;\n1,5;\n2;\n"})
    EXPECT_THAT(read(text, angle).numbers, ElementsAre(1.5, 2)) << text;
  for (const char* text :
       {"0\n1\n2\n", "i,angle\n1,2\n3,4\n", "th\n１．５\n2\n", "th\n1.5\n\"\"\n2\n"})
    EXPECT_THROW(read(text, angle), InputError) << text;
}

TEST_F(ReadTable, ALoneZeroMayBeAHeader) {
  const std::vector<DataColumn> angle = {{.name = "th"}};
  EXPECT_THAT([&] { read("0\n0.5\n", angle); }, ThrowsMessage<InputError>(HasSubstr("pandas")));
  for (const char* text : {"0.0\n0.5\n", "th\n0\n0.5\n"})
    EXPECT_THAT(read(text, angle).numbers, ElementsAre(0, 0.5));
}

TEST_F(ReadTable, AFirstValueMayCountTheOthers) {
  const std::vector<DataColumn> taps = {{.name = "y"}};
  EXPECT_THAT([&] { read("3\n0.5\n1\n0.5\n", taps); },
              ThrowsMessage<InputError>(HasSubstr("the count of rows")));
  for (const char* text : {"3.0\n0.5\n1\n0.5\n", "y\n3\n0.5\n1\n0.5\n"})
    EXPECT_THAT(read(text, taps).numbers, ElementsAre(3, 0.5, 1, 0.5));
}

TEST_F(ReadTable, AHeaderAloneIsAnEmptyTable) { EXPECT_EQ(read("x,y,z\n").rows(), 0); }

}  // namespace
}  // namespace ladder
