// `ladder new`: the example under another name, as the start of a study.
#include <fmt/format.h>

#include <iostream>
#include <regex>

#include "cli/commands.hpp"
#include "cli/example.hpp"
#include "core/self.hpp"
#include "core/text.hpp"
#include "io/whole_file.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

void require_program_name(const std::string& name) {
  if (!std::regex_match(name, std::regex(R"(\w[\w-]{0,99})"))) {
    throw InputError(fmt::format(
        "'{}' cannot name a program: use up to 100 letters, digits, '_' and (not first) '-'",
        name));
  }
}

void require_target_name(const std::string& name) {
  // Targets and files of the generators, libraries that every study links, and Ladder's own.
  static const std::regex kTaken(
      "all|clean|depend|default_target|edit_cache|help|install|list_install_components|package|"
      "package_source|preinstall|rebuild_cache|ALL_BUILD|INSTALL|PACKAGE|RUN_TESTS|ZERO_CHECK|"
      "(CMake|cmake_|ladder_).*|(GNUm|M|m)akefile|_deps|dl|m|pthread|rt|cudadevrt|cudart_static|"
      "benchmark|benchmark_main|fmt|[Ll]adder");
  if (std::regex_match(name, kTaken)) {
    throw InputError(
        fmt::format("the build needs the name '{0}' itself; take another, such as my_{0}", name));
  }
}

/// An install may have been moved, so it is looked for beside the program. Empty if there is none.
fs::path find_package_folder() {
  const fs::path beside = fs::path(self().bare_command.front()).parent_path() / kInstalledPackage;
  for (const fs::path& folder : {beside, fs::path(kBuiltWithPackage)}) {
    std::error_code unreadable;
    if (exists(folder / "LadderConfig.cmake", unreadable)) return canonical(folder);
  }
  return {};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at)) {
    text.replace(at, from.size(), to);
    at += to.size();
  }
  return text;
}

/// No identifier or file is named after the study, so that its name need not suit C++.
std::string adapted(std::string text, const std::string& name) {
  // Variants are listed in the order of their files' names.
  const std::pair<std::string_view, std::string_view> renamings[] = {
      {"axpy.hpp", "problem.hpp"},
      {"axpy.cpp", "00_problem.cpp"},
      {"kernels.cu", "01_kernels.cu"},
      {"Axpy", "Args"},
      {"axpy", name}};
  for (const auto& [from, to] : renamings) text = replaced(std::move(text), from, to);
  return text;
}

/// Both return the commands that run the study.
std::string write_python_study(const fs::path& folder, const std::string& name) {
  for (const auto& [path, text] : example_files()) {
    if (!path.starts_with("python/")) continue;
    write_whole_text(folder / fs::path(path).filename(), replaced(text, "axpy", name));
  }
  return "    python study.py run --quick\n";
}

std::string write_cpp_study(const fs::path& folder, const std::string& name) {
  const fs::path package = find_package_folder();
  const std::string hint = package.empty() ? "" : fmt::format(" HINTS [=[{}]=]", package.string());
  for (const auto& [path, text] : example_files()) {
    if (!path.starts_with("axpy/")) continue;
    write_whole_text(folder / adapted(fs::path(path).filename(), name),
                     replaced(adapted(text, name), " REQUIRED)", " REQUIRED" + hint + ")"));
  }
  // Or else its results would say that the tree had changes.
  write_whole_text(folder / ".gitignore", "/build*/\n");
  return fmt::format("    cmake -B build{} && cmake --build build -j\n    build/{} run --quick\n",
                     package.empty() ? " -DCMAKE_PREFIX_PATH=WHERE_LADDER_IS" : "", name);
}

}  // namespace

int new_command(const Options& options) {
  if (options.out.empty()) throw InputError("the study needs a name");
  const fs::path folder = options.out;
  const std::string name = (absolute(folder) / "").lexically_normal().parent_path().filename();
  require_program_name(name);
  if (!options.python) require_target_name(name);
  if (exists(symlink_status(folder)) && !(is_directory(folder) && fs::is_empty(folder))) {
    throw InputError(folder.string() + " exists already, and `new` never overwrites anything");
  }

  make_folder(folder);
  const std::string commands =
      options.python ? write_python_study(folder, name) : write_cpp_study(folder, name);
  std::cout << fmt::format("Wrote the study {} in {}. In that folder:\n\n{}", name, folder.string(),
                           commands);
  return kExitFine;
}

}  // namespace ladder
