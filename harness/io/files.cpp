#include "ladder/files.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/memory.hpp"
#include "core/text.hpp"
#include "ladder/parallel.hpp"

namespace ladder {
namespace {

InputError file_error(const std::filesystem::path& file, std::string_view cause) {
  return InputError{fmt::format("{}: {}", file.string(), cause)};
}

InputError system_fault(const std::filesystem::path& file) {
  return file_error(file, errno == EISDIR ? "it is a folder" : std::strerror(errno));
}

std::string read_to_end(std::FILE* stream, const std::filesystem::path& file) {
  std::string bytes;
  std::array<char, 1 << 16> piece;
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stream)) {
    if (bytes.size() + count > bytes.capacity()) require_host_memory(2.0 * bytes.capacity());
    bytes.append(piece.data(), count);
  }
  if (std::ferror(stream) != 0) throw system_fault(file);
  return bytes;
}

}  // namespace

bool has_extension(const std::filesystem::path& file, std::string_view extension) {
  return lower_case(file.filename()).ends_with(extension);
}

std::ifstream open_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw system_fault(file);
  if (is_directory(file)) throw file_error(file, "it is a folder");
  return in;
}

std::string read_text(const std::filesystem::path& file) {
  const InputFile input(file);
  require_host_memory(static_cast<double>(input.size()));
  std::string text(input.size(), '\0');
  input.read(0, text.data(), input.size());
  return text;
}

InputFile::InputFile(std::filesystem::path file)
    : path_(std::move(file)), file_(std::fopen(path_.c_str(), "rbe"), std::fclose) {
  constexpr std::int64_t kSmall = 1 << 16;
  struct stat status{};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) throw system_fault(path_);
  size_ = status.st_size;
  if (S_ISREG(status.st_mode) && size_ > kSmall) return;
  held_ = std::make_shared<std::string>(read_to_end(file_.get(), path_));
  size_ = std::ssize(*held_);
}

void InputFile::read(std::int64_t offset, void* to, std::int64_t bytes) const {
  if (bytes > size_ - offset) throw file_error(path_, "it is truncated");
  char* const start = static_cast<char*>(to);
  if (held_ || bytes <= std::int64_t{kHugePage}) return read_piece(offset, start, bytes);
  parallel_pieces(bytes, kHugePage, [&](std::int64_t first, std::int64_t count) {
    read_piece(offset + first, start + first, count);
  });
}

void InputFile::read_piece(std::int64_t offset, char* to, std::int64_t bytes) const {
  if (held_) {
    held_->copy(to, bytes, offset);
    return;
  }
  for (std::int64_t done = 0; done < bytes;) {
    const ssize_t count = pread(fileno(file_.get()), to + done, bytes - done, offset + done);
    if (count == 0) throw file_error(path_, "it shrank while it was being read");
    if (count < 0) throw system_fault(path_);
    done += count;
  }
}

std::shared_ptr<const char> InputFile::map() const {
  if (held_) return {held_, held_->data()};
  void* const start = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, fileno(file_.get()), 0);
  if (start == MAP_FAILED) throw system_fault(path_);
  return {static_cast<const char*>(start),
          [start, size = size_](const char*) { munmap(start, size); }};
}

void InputFile::release(std::string_view mapped) const {
  if (held_) return;
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(mapped.data()) % getpagesize();
  madvise(const_cast<char*>(mapped.data()) - into_page, mapped.size() + into_page, MADV_DONTNEED);
}

void write_stream(const std::filesystem::path& file,
                  const std::function<void(std::ostream&)>& write) {
  std::ofstream out(file, std::ios::binary);
  if (out) write(out);
  if (out) out.close();
  if (!out) throw system_fault(file);
}

}  // namespace ladder
