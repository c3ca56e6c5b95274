// The binary arrays: .npy with its conversions, .pos and .epos records, and raw I/Q.
#include <cstring>

#include "fuzz.hpp"
#include "problems/fourier/atom_files.hpp"
#include "problems/overlap_add/files.hpp"

namespace {

using namespace ladder;

bool same(const Array& a, const Array& b) {
  return a.type() == b.type() && a.shape() == b.shape() &&
         std::memcmp(a.data(), b.data(), a.bytes()) == 0;
}

void test_npy(std::string_view bytes) {
  const fuzz::File file(".npy", bytes);
  std::optional<Array> array;
  fuzz::unless_refused([&] { array = read_npy(file.path()); });
  if (!array) return;
  fuzz::require(array->bytes() <= 2 * bytes.size(), "the file held the array");
  for (const Type type : {type_of<float>, type_of<double>, type_of<std::complex<float>>,
                          type_of<std::uint8_t>, type_of<std::int32_t>, type_of<std::int64_t>}) {
    std::optional<Array> after, during;
    fuzz::unless_refused([&] { after = array->converted(type); });
    fuzz::unless_refused([&] { during = read_npy(file.path(), {type}); });
    fuzz::require(after ? during && same(*after, *during) : !during,
                  "converting while reading is as converting afterwards");
  }
  write_npy(file.path(), *array);
  fuzz::require(same(read_npy(file.path()), *array), "an array reads back");
}

template <class Read>
void test_records(std::string_view bytes, const char* extension, std::int64_t record_bytes,
                  std::int64_t elements_per_record, const Read& read) {
  const fuzz::File file(extension, bytes);
  Parameters found;
  fuzz::unless_refused([&] {
    const std::int64_t records = read(file.path(), found).size() / elements_per_record;
    fuzz::require(records * record_bytes == std::ssize(bytes), "every byte is in a record");
  });
}

}  // namespace

void fuzz::test(std::string_view bytes) {
  test_npy(bytes);
  test_records(bytes, ".pos", 16, 3, fourier::read_points);
  test_records(bytes, ".epos", 44, 3, fourier::read_points);
  test_records(bytes, ".cf32", 8, 1, overlap_add::read_samples);
}
