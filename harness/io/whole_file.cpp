#include "io/whole_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "io/interrupt.hpp"
#include "ladder/errors.hpp"
#include "ladder/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

/// A device or a pipe must be written to, not replaced.
bool is_special(const fs::path& file) { return exists(file) && !is_regular_file(file); }

/// Where the file really lies, so that a link to it stays a link.
fs::path destination(const fs::path& file) { return weakly_canonical(absolute(file)); }

class Temporary {
 public:
  explicit Temporary(fs::path path) : path_(std::move(path)) { remove_on_interrupt(path_.c_str()); }
  ~Temporary() {
    unlink(path_.c_str());
    remove_on_interrupt(nullptr);
  }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace

void require_writable(const fs::path& file) {
  if (file.filename().empty() || is_directory(file)) {
    throw InputError(fmt::format("cannot write '{}': it must name a file", file.string()));
  }
  const bool refused =
      (exists(file) && access(file.c_str(), W_OK) != 0) ||
      (!is_special(file) && access(destination(file).parent_path().c_str(), W_OK) != 0);
  if (refused) {
    throw InputError(fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
  }
}

void write_whole(const fs::path& file, const std::function<void(const fs::path&)>& write) {
  require_writable(file);
  if (is_special(file)) return write(file);
  const fs::path target = destination(file);
  const Temporary temporary(target.parent_path() /
                            fmt::format(".{}.{}", getpid(), file.filename().string()));
  try {
    write(temporary.path());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} was not written ({})", file.string(), error.what()));
  }
  if (exists(target)) permissions(temporary.path(), status(target).permissions());
  fs::rename(temporary.path(), target);
}

void write_whole_text(const fs::path& file, std::string_view text) {
  write_whole(file, [&](const fs::path& path) {
    write_stream(path, [&](std::ostream& out) { out << text; });
  });
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error) {
    throw InputError(
        fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  }
}

}  // namespace ladder
