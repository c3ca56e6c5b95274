#include "cli/input_files.hpp"

#include <fmt/format.h>

#include <cctype>

#include "core/text.hpp"
#include "ladder/files.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

/// A case's name is part of row names and of NVTX ranges.
std::string case_name_of(const fs::path& file) {
  std::string name = (has_extension(file, ".gz") ? file.stem() : file).stem();
  std::ranges::replace_if(
      name, [](unsigned char c) { return c < 0x80 && !std::isalnum(c) && c != '-' && c != '.'; },
      '_');
  return name;
}

std::vector<fs::path> files_in(const Problem& problem, const std::string& name,
                               const fs::path& folder) {
  // An input's own reader may take files of any name.
  const Bundle* const bundle = find_named(problem.bundles, name);
  std::string extension = ".npy";
  if (bundle != nullptr) {
    extension = bundle->extension;
  } else if (named(problem.inputs, name, "input").read) {
    extension.clear();
  }
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& file = entry.path();
    if (!extension.empty() && has_extension(file, ".gz") && has_extension(file.stem(), extension))
      throw InputError(file.string() + " is compressed: unpack it, or move it away");
    if (!entry.is_directory() && !file.filename().string().starts_with('.') &&
        has_extension(file, extension)) {
      files.push_back(file);
    }
  }
  if (files.empty())
    throw InputError(fmt::format("the folder {} holds no {} file", folder.string(), extension));
  std::ranges::sort(files, {},
                    [](const fs::path& file) { return std::pair(file_size(file), file); });
  return files;
}

}  // namespace

std::vector<FileCase> cases_from_files(const Problem& problem, const Settings& files) {
  std::vector<FileCase> cases = {{kCustomCase, files}};
  std::string folder_of;
  for (const auto& [name, path] : files) {
    if (!fs::is_directory(path)) {
      if (folder_of.empty() && find_named(problem.bundles, name))
        cases.front().name = case_name_of(path);
      continue;
    }
    if (!folder_of.empty()) {
      throw InputError(fmt::format("only one --in may be a folder, and both '{}' and '{}' are",
                                   folder_of, name));
    }
    folder_of = name;
    cases.clear();
    std::map<std::string, fs::path> seen;
    for (const fs::path& file : files_in(problem, name, path)) {
      const auto [earlier, added] = seen.emplace(case_name_of(file), file);
      if (!added) {
        throw InputError(fmt::format("{} and {} would both be the case '{}'",
                                     earlier->second.string(), file.string(), earlier->first));
      }
      cases.push_back({earlier->first, files});
      cases.back().files[name] = file;
    }
  }
  return cases;
}

}  // namespace ladder
