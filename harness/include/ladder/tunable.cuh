// Kernels whose template arguments or macros are knobs.
#pragma once

#include <array>
#include <typeinfo>

#include "ladder/cuda.cuh"
#include "ladder/variant.hpp"

namespace ladder {

/// The settings of a launch that go between <<< and >>>.
struct LaunchShape {
  dim3 grid;
  dim3 block;
  /// Dynamic shared memory. More than 48 KiB needs no opting in.
  unsigned shared_bytes = 0;
  Stream stream = nullptr;
};

/// Throws LaunchError if the card refuses the shape.
void launch_kernel(const LoadedKernel& kernel, const LaunchShape& shape, void** arguments);

/// A kernel as compiled for one setting of its knobs.
template <class... Arguments>
class Kernel {
 public:
  Kernel(void (*)(Arguments...), std::shared_ptr<const LoadedKernel> loaded)
      : loaded_(std::move(loaded)) {}

  /// `kernel({grid, block, 0, stream}, a, b)` stands for `kernel<<<grid, block, 0, stream>>>(a,
  /// b)`.
  void operator()(const LaunchShape& shape, Arguments... arguments) const {
    std::array<void*, sizeof...(Arguments)> addresses = {&arguments...};
    launch_kernel(*loaded_, shape, addresses.data());
  }

 private:
  std::shared_ptr<const LoadedKernel> loaded_;
};

/// Says where a kernel's source is, so that it can be compiled for other settings. `kDefault` is
/// the kernel at the knobs' defaults, which nvcc compiles. List it in VariantInfo::kernels.
template <auto kDefault>
struct Tunable : KernelSource {
  /// See KernelSource.
  Tunable(std::string file, std::string name, std::vector<std::string> macros = {})
      : KernelSource{std::move(file), std::move(name), std::move(macros),
                     reinterpret_cast<const void*>(kDefault), typeid(Tunable*).name()} {}

  /// For the prepare phase: the kernel at the knobs in `setup`.
  auto at(const Setup& setup) const { return Kernel(kDefault, loaded_kernel(setup, *this)); }
};

}  // namespace ladder
