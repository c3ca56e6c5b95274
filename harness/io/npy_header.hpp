// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstdint>
#include <string>

#include "ladder/files.hpp"

namespace ladder {

struct NpyHeader {
  /// Of kind 'V' for raw bytes and for records, whose `fields` are here.
  Type type;
  bool big_endian = false;
  bool fortran_order = false;
  Shape shape;
  /// Where the elements start.
  std::int64_t offset = 0;
  std::vector<Field> fields = {};
};

/// Throws InputError unless the file holds just what its header promises.
NpyHeader read_npy_header(const InputFile& file);

std::string npy_header_for(const Array& array);

}  // namespace ladder
