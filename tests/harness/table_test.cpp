#include "ladder/table.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "ladder/errors.hpp"
#include "ladder/files.hpp"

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
           "# y,x,z\n-2,1.5,300\n5,0.25,6\n",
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
      {"1,2,3,4\n", "line 1: '1,2,3,4' has 4 values; add a header"},
      {"x,y,z\r\n\r\n1,2,3\r\n1,2\r\n", "line 4: '1,2' has 2 values, not 3"},
      {"x,y,z\n1,5,2,3\n", "line 2: '1,5,2,3' has 4 values, not 3"},
      {"x,y,z\n1,,3\n", "line 2: y is empty"},
      {"x,y,z\n1,2,3\n#N/A,2,3\n", "line 3: x is '#N/A'"},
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

TEST_F(ReadTable, AHeaderAloneIsAnEmptyTable) { EXPECT_EQ(read("x,y,z\n").rows(), 0); }

}  // namespace
}  // namespace ladder
