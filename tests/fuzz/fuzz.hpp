// What the fuzzers share. A parser may refuse its input with an InputError; any other exception,
// a sanitizer's report, a hang, a large allocation or a broken promise is a finding.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ladder/errors.hpp"
#include "ladder/files.hpp"

namespace fuzz {

/// Each fuzzer defines this.
void test(std::string_view bytes);

inline void require(bool kept, const char* promise) {
  if (!kept) throw std::logic_error(std::string("it should hold that ") + promise);
}

template <class Parse>
void unless_refused(const Parse& parse) {
  try {
    parse();
  } catch (const ladder::InputError& error) {
    require(*error.what() != '\0', "a refusal says why");
  }
}

/// A file for a reader that takes a path.
class File {
 public:
  File(const std::string& extension, std::string_view bytes)
      : path_(std::filesystem::temp_directory_path() /
              ("ladder-fuzz-" + std::to_string(getpid()) + extension)) {
    ladder::write_stream(path_, [&](std::ostream& out) { out << bytes; });
  }
  ~File() { unlink(path_.c_str()); }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): a fuzzer is one source file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::test({reinterpret_cast<const char*>(data), size});
  return 0;
}
