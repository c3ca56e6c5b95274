#pragma once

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

}  // namespace ladder
