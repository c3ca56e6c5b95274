#include "io/whole_file.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstring>

#include "ladder/errors.hpp"
#include "ladder/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

/// A device or a pipe must be written to, not replaced.
bool is_special(const fs::path& file) { return exists(file) && !is_regular_file(file); }

/// Where the file really lies, so that a link to it stays a link.
fs::path destination(const fs::path& file) { return weakly_canonical(absolute(file)); }

/// It ends as `name` does, since a writer may go by the extension.
std::string temporary_name(const std::string& name, std::size_t number) {
  const std::string prefix = fmt::format(".{}-{}.", getpid(), number);
  return prefix + name.substr(name.size() - std::min(name.size(), NAME_MAX - prefix.size()));
}

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

OpenFile open_or_throw(const fs::path& file, const char* mode) {
  OpenFile opened(std::fopen(file.c_str(), mode), std::fclose);
  if (opened) return opened;
  throw InputError(fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
}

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

void WholeFiles::add(const fs::path& file, const FileWriter& write) {
  require_writable(file);
  if (is_special(file)) return write(file);
  const fs::path target = destination(file);
  const fs::path temporary =
      target.parent_path() / temporary_name(file.filename(), pending_.size());
  pending_.emplace_back(temporary, target);
  try {
    write(temporary);
  } catch (const InputError& error) {
    pending_.pop_back();
    std::string_view cause = error.what();
    const std::string own_name = temporary.string() + ": ";
    if (cause.starts_with(own_name)) cause.remove_prefix(own_name.size());
    throw InputError(fmt::format("{} was not written: {}", file.string(), cause));
  }
  if (exists(target)) permissions(temporary, status(target).permissions());
}

void WholeFiles::commit() {
  const InterruptsHeld held;
  for (const Pending& file : pending_) fs::rename(file.temporary.path(), file.target);
  pending_.clear();
}

void write_whole(const fs::path& file, const FileWriter& write) {
  WholeFiles files;
  files.add(file, write);
  files.commit();
}

void write_whole_text(const fs::path& file, std::string_view text) {
  write_whole(file, [&](const fs::path& path) {
    write_stream(path, [&](std::ostream& out) { out << text; });
  });
}

void replace_ending(const fs::path& file, std::string_view old_ending, std::string_view ending) {
  const InterruptsHeld held;
  const OpenFile out = open_or_throw(file, "r+");
  const auto start = static_cast<off_t>(file_size(file) - old_ending.size());
  const auto end_with = [&](std::string_view text) {
    errno = ENOSPC;  // A short write sets none.
    return pwrite(fileno(out.get()), text.data(), text.size(), start) == std::ssize(text) &&
           ftruncate(fileno(out.get()), start + std::ssize(text)) == 0;
  };
  if (end_with(ending)) return;
  const std::string cause = std::strerror(errno);
  end_with(old_ending);
  throw InputError(fmt::format("{} was not added to: {}", file.string(), cause));
}

void with_file_locked(const fs::path& file, const std::function<void()>& work) {
  while (true) {
    const OpenFile locked = open_or_throw(file, "ae");
    struct stat ours{}, named{};
    if (flock(fileno(locked.get()), LOCK_EX) != 0 || fstat(fileno(locked.get()), &ours) != 0) {
      throw InputError(fmt::format("cannot lock {}: {}", file.string(), std::strerror(errno)));
    }
    // Whoever held the lock before may have put another file in its place.
    if (stat(file.c_str(), &named) == 0 && named.st_ino == ours.st_ino) return work();
  }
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
