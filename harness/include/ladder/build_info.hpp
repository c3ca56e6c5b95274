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

}  // namespace ladder
