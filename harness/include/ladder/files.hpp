// Files, for a problem's own readers and writers. Failures are InputErrors that name the file.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/array.hpp"

namespace ladder {

/// In any letter case; `extension` is lower case, with its dot.
bool has_extension(const std::filesystem::path& file, std::string_view extension);

inline bool has_any_extension(const std::filesystem::path& file,
                              std::initializer_list<std::string_view> extensions) {
  return std::ranges::any_of(extensions,
                             [&](std::string_view one) { return has_extension(file, one); });
}

std::ifstream open_file(const std::filesystem::path& file);
std::string read_text(const std::filesystem::path& file);

/// A reader says how it understood a file, such as which columns it took. `solve` prints that.
void remark_on(const std::filesystem::path& file, const std::string& remark);

/// "1 row" or "2 rows", for such remarks.
inline std::string counted(std::int64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

/// A file whose size is known before anything is allocated for it, and that threads can read side
/// by side. A pipe is read to its end first.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path file);

  const std::filesystem::path& path() const { return path_; }
  std::int64_t size() const { return size_; }
  /// Uses all cores for many bytes.
  void read(std::int64_t offset, void* to, std::int64_t bytes) const;
  /// All of it: a large file is mapped, and so is read only as far as it is looked at.
  std::shared_ptr<const char> map() const;
  /// Frees the memory behind a part of what map() gave. It can still be looked at.
  void release(std::string_view mapped) const;

 private:
  void read_piece(std::int64_t offset, char* to, std::int64_t bytes) const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::int64_t size_ = 0;
  /// The content of a small file or a pipe.
  std::shared_ptr<std::string> held_;
};

/// Hands `write` a stream on `file`, and checks that everything arrived.
void write_stream(const std::filesystem::path& file,
                  const std::function<void(std::ostream&)>& write);

/// Any numeric type, byte order and memory order. The result is in native byte order and C order;
/// bool becomes uint8, half float32 and long double float64.
Array read_npy(const std::filesystem::path& file);
/// Converts to the last of `types` unless the array is of one of them, as Array::converted would,
/// but while reading, so that only the result takes memory.
Array read_npy(const std::filesystem::path& file, const std::vector<Type>& types);
/// Whether the first axis of such a file runs fastest. False for a pipe, which cannot be read
/// again.
bool is_in_fortran_order(const std::filesystem::path& file);
/// bfloat16 and fp8 are written as float32, and a struct like int2 as one more axis.
void write_npy(const std::filesystem::path& file, const Array& array);

}  // namespace ladder
