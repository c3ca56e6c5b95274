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

/// Of the files, as they are now, that the variant compiles at these knobs.
std::uint64_t digest_of_compiled(const Variant& variant, const Parameters& knobs);

/// Throws CompileError, with the compiler's first error, or Unsupported.
Cubin compile(const Compilation& compilation);

/// Fills in Setup::kernels.
void load_kernels(const Variant& variant, Setup& setup);

/// Holds the cache to its limit.
void trim_kernel_cache();

}  // namespace ladder
