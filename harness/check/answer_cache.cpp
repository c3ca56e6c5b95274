#include "check/answer_cache.hpp"

#include <fmt/format.h>
#include <link.h>

#include <cstdlib>
#include <sstream>

#include "core/instance.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "io/whole_file.hpp"
#include "ladder/files.hpp"
#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

constexpr double kLeastSeconds = 0.1;
/// Answers that are computed faster than this are not worth a disk's time or room.
constexpr double kBytesPerSecond = 500e6;
constexpr std::uintmax_t kMostBytes = std::uintmax_t{4} << 30;
/// A file is so much text that lists its arrays, and then their bytes.
constexpr std::size_t kHeaderBytes = 4096;

fs::path cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache)
    return fs::path(cache) / "ladder/answers";
  const char* const home = std::getenv("HOME");
  return home != nullptr ? fs::path(home) / ".cache/ladder/answers" : fs::path();
}

/// The reference may be in one of them. Those that are opened later vary from run to run.
const std::vector<std::string> kLinkedLibraries = [] {
  std::vector<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &names);
  return names;
}();

/// The start of the names of one problem's files.
std::string prefix_of(const Problem& problem) {
  static const std::uint64_t program = [] {
    const InputFile self("/proc/self/exe");
    std::uint64_t digest = host_memory().digest(self.map().get(), self.size());
    for (const std::string& library : kLinkedLibraries) {
      std::error_code no_file;
      digest = scramble(digest) + fs::last_write_time(library, no_file).time_since_epoch().count();
      digest = scramble(digest) + fs::file_size(library, no_file);
    }
    return digest;
  }();
  return fmt::format("{:016x}.{}.", program, problem.name);
}

std::string line_about(const std::string& name, const Array& array) {
  return fmt::format("{} {} {} {} {} {}\n", name, array.type().kind, array.type().bytes,
                     host_memory().digest(array.data(), array.bytes()), array.shape().size(),
                     fmt::join(array.shape(), " "));
}

Arrays read_answers(const Problem& problem, const fs::path& path) {
  const InputFile file(path);
  std::string header(kHeaderBytes, '\0');
  file.read(0, header.data(), kHeaderBytes);
  std::istringstream lines(header.substr(0, header.find('\0')));
  Arrays answers;
  std::int64_t offset = kHeaderBytes;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string name, digest;
    Type type;
    int rank = 0;
    words >> name >> type.kind >> type.bytes >> digest >> rank;
    Shape shape(std::clamp(rank, 0, 64));
    for (std::int64_t& extent : shape) words >> extent;
    if (type.kind == 'V') type = named(problem.outputs, name, "output").type;
    const Array& array = answers[name] = Array(type, shape);
    file.read(offset, array.data(), static_cast<std::int64_t>(array.bytes()));
    offset += static_cast<std::int64_t>(array.bytes());
    if (line_about(name, array) != line + "\n") throw InputError("it is damaged");
  }
  if (offset != file.size()) throw InputError("it is damaged");
  last_write_time(path, fs::file_time_type::clock::now());
  return answers;
}

void write_answers(const fs::path& path, const Arrays& answers) {
  std::string header;
  for (const auto& [name, array] : answers) header += line_about(name, array);
  header.resize(kHeaderBytes);
  create_directories(path.parent_path());
  write_whole(path, [&](const fs::path& temporary) {
    write_stream(temporary, [&](std::ostream& out) {
      out << header;
      for (const auto& [name, array] : answers) {
        out.write(reinterpret_cast<const char*>(array.data()),
                  static_cast<std::streamsize>(array.bytes()));
      }
    });
  });
}

/// Removes the files that have gone unused for longest.
void trim(const fs::path& folder) {
  std::vector<fs::directory_entry> files(fs::directory_iterator{folder}, {});
  std::ranges::sort(files, std::greater{}, [](const auto& file) { return file.last_write_time(); });
  std::uintmax_t bytes = 0;
  for (const fs::directory_entry& file : files) {
    if ((bytes += file.file_size()) > kMostBytes) fs::remove(file);
  }
}

}  // namespace

Arrays cached_answers(const Problem& problem, const Instance& instance,
                      const std::function<Arrays()>& compute) {
  const fs::path folder = cache_folder();
  if (folder.empty()) return compute();
  const fs::path file = folder / (prefix_of(problem) + digest_of(problem, instance));
  try {
    if (exists(file)) return read_answers(problem, file);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): they are computed again
  }
  const Stopwatch stopwatch;
  Arrays answers = compute();
  std::size_t bytes = 0;
  for (const auto& [name, array] : answers) bytes += array.bytes();
  const double worthwhile = std::max(kLeastSeconds, static_cast<double>(bytes) / kBytesPerSecond);
  if (stopwatch.seconds() < worthwhile || bytes > kMostBytes / 8) return answers;
  try {
    write_answers(file, answers);
    trim(folder);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next run computes them too
  }
  return answers;
}

}  // namespace ladder
