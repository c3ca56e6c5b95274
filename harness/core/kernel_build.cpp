#include "core/kernel_build.hpp"

#include "core/text.hpp"
#include "ladder/build_info.hpp"
#include "ladder/variant.hpp"

namespace ladder {

KernelBuild& kernel_build() {
  static KernelBuild build;
  return build;
}

AddKernelBuild::AddKernelBuild(const char* folders, const char* includes, const char* definitions,
                               const char* options) {
  const auto lines = [](const char* text) {
    std::vector<std::string> items = split(text, '\n');
    std::erase(items, "");
    return items;
  };
  kernel_build() = {lines(folders), lines(includes), lines(definitions), lines(options)};
}

std::shared_ptr<const LoadedKernel> loaded_kernel(const Setup& setup, const KernelSource& source) {
  const auto found = setup.kernels.find(source.built);
  if (found != setup.kernels.end()) return found->second;
  throw InputError("it uses the kernel " + source.name + ", which is not among its .kernels");
}

}  // namespace ladder
