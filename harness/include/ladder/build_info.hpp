#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ladder {

struct BuildInfo {
  /// Empty outside a git checkout.
  const char* commit;
  bool dirty;
  const char* compiler;
  const char* flags;
};

/// ladder_add_study defines this for each program.
extern const BuildInfo kBuildInfo;

/// ladder_add_study defines one of these too, where there is an nvcc. Each argument has an item on
/// each line.
struct AddKernelBuild {
  /// `folders` are those that the compiler may have run in; `options` are nvcc's.
  AddKernelBuild(const char* folders, const char* includes, const char* definitions,
                 const char* options);
};

struct SourceText {
  /// From the project's folder. Both last as long as the program.
  std::string_view path;
  std::string_view text;
  /// It is compiled, and not just included.
  bool is_unit = false;
};

/// And one of these, with the text of its sources. `build` names the compiler and its flags.
struct AddSources {
  AddSources(std::string build, std::vector<SourceText> files);
};

}  // namespace ladder
