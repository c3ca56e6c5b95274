#include "check/answer_cache.hpp"

#include <fmt/format.h>

#include <sstream>

#include "core/instance.hpp"
#include "core/memory.hpp"
#include "core/program_digest.hpp"
#include "core/text.hpp"
#include "core/user_folders.hpp"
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

}  // namespace

Arrays cached_answers(const Problem& problem, const Instance& instance,
                      const std::function<Arrays()>& compute) {
  const fs::path folder = cache_folder("answers");
  if (folder.empty() || !problem.keeps_answers) return compute();
  const fs::path file = folder / fmt::format("{:016x}.{}.{}", program_digest(), problem.name,
                                             digest_of(problem, instance));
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
    trim_cache(folder, kMostBytes);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next run computes them too
  }
  return answers;
}

}  // namespace ladder
