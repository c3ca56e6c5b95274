// A kernel at one setting of its knobs, compiled once and kept on disk.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/kernels.hpp"
#include "ladder/variant.hpp"

namespace ladder {

struct Compilation {
  std::string file;
  std::string name;
  std::vector<std::string> options;
  /// Covers all that decides the code.
  std::string key;
};

/// Nothing where the kernel that nvcc compiled is the one for these knobs.
std::optional<Compilation> compilation_of(const Variant& variant, const KernelSource& source,
                                          const Parameters& knobs, int capability);

/// Throws CompileError, with the compiler's first error, or Unsupported.
Cubin compile(const Compilation& compilation);

/// Fills in Setup::kernels.
void load_kernels(const Variant& variant, Setup& setup);

/// Holds the cache to its limit.
void trim_kernel_cache();

}  // namespace ladder
