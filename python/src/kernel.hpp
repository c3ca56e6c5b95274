#pragma once

#include <nanobind/nanobind.h>

#include "module/module.hpp"

namespace ladder::python {

/// A kernel from the run-time compiler. Its arguments are held to the types of its parameters.
class Kernel {
 public:
  Kernel(const Module& module, std::shared_ptr<const LoadedKernel> loaded, Stream stream);

  void launch(nanobind::handle grid, nanobind::handle block, const nanobind::args& arguments,
              unsigned shared_bytes, std::optional<std::uintptr_t> stream) const;

 private:
  struct Formal {
    std::string text;
    bool is_pointer;
    /// Of the value or of what it points to, if that is a number.
    std::optional<Type> number;
  };

  /// Nothing if it does not fit.
  static std::optional<std::uint64_t> bits_of(nanobind::handle argument, const Formal& formal);

  const Module* module_;
  std::shared_ptr<const LoadedKernel> loaded_;
  Stream stream_;
  std::vector<Formal> formals_;
};

void bind_kernel(nanobind::module_& module);

}  // namespace ladder::python
