// A study built as a shared library, for an interpreter to add to and run. The library holds the
// whole harness, and exports only `ladder_module`.
#pragma once

#include <set>

#include "core/self.hpp"
#include "gpu/kernels.hpp"
#include "ladder/build_info.hpp"
#include "ladder/problem.hpp"
#include "ladder/variant.hpp"

namespace ladder {

struct Module {
  /// A digest of the headers whose types cross here. It stays the first member.
  const char* interface;

  const std::vector<Problem>& (*all_problems)();
  /// Forgets the other problems, and their variants.
  void (*keep_problems)(const std::set<std::string>& names);
  void (*add_problem)(Problem);
  /// It is listed after those that there are.
  void (*add_variant)(Variant);
  /// The texts are copied.
  void (*add_sources)(const std::string& build, std::vector<SourceText>);
  /// For the kernels that are compiled at run time.
  void (*add_include_folder)(const std::string&);
  const std::string& (*signature_of)(const LoadedKernel&);
  void (*launch_kernel)(const LoadedKernel&, const KernelLaunch&);
  /// `words` start with the program's name.
  int (*run)(const Self&, std::vector<std::string> words);
};

}  // namespace ladder

extern "C" const ladder::Module ladder_module;
