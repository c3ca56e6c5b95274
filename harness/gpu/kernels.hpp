// Compiling a kernel at run time, and loading it.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "ladder/stream.hpp"

namespace ladder {

class LoadedKernel;

struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Cubin {
  /// The kernel's mangled name.
  std::string symbol;
  /// The mangled name of a template whose argument is the kernel's type.
  std::string signature;
  std::string code;
};

/// The toolkit's version and folder.
std::string nvrtc_identity();

/// Compiles `file` with the toolkit's headers, and instantiates the kernel `name`. `headers` are
/// texts that stand in for the files of those names. It needs no GPU. Throws CompileError with the
/// compiler's log, or Unsupported where there is no NVRTC.
Cubin compile_with_nvrtc(const std::string& file, const std::string& name,
                         std::vector<std::string> options,
                         const std::map<std::string, std::string>& headers);

std::shared_ptr<const LoadedKernel> load_kernel(const Cubin& cubin);
/// One that nvcc compiled into this program.
std::shared_ptr<const LoadedKernel> load_kernel(const void* built);
/// As in Cubin; empty for one that nvcc compiled.
const std::string& signature_of(const LoadedKernel& kernel);

/// A LaunchShape and the arguments' addresses, without CUDA's types.
struct KernelLaunch {
  std::array<unsigned, 3> grid, block;
  unsigned shared_bytes;
  Stream stream;
  void** arguments;
};

/// Throws LaunchError if the card refuses the shape.
void launch_kernel(const LoadedKernel& kernel, const KernelLaunch& launch);

}  // namespace ladder
