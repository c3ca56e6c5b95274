// Answers to one instance: from a variant, unchecked, or from the problem's reference.
#pragma once

#include <memory>
#include <string>

#include "core/instance.hpp"
#include "gpu/gpu.hpp"

namespace ladder {

/// The GPU, opened when it is first asked for.
class LazyGpu {
 public:
  /// Null where there is none.
  Gpu* find();
  /// Throws Unsupported where there is none.
  Gpu& get();

 private:
  std::unique_ptr<Gpu> gpu_;
  std::string why_not_;
};

/// Runs a variant's prepare phase. `setup` needs no card. On return the traits have a place.
Prepared prepare_variant(const Variant& variant, const Instance& instance, Setup setup,
                         LazyGpu& gpu);

/// One launch, from host memory to host memory.
Arrays solve_with(const Variant& variant, const Instance& instance, const Setup& setup,
                  LazyGpu& gpu);

/// From the audited oracle where it applies, else from the reference or the trusted variant.
Arrays compute_answers(const Problem& problem, const Instance& instance, LazyGpu& gpu);

}  // namespace ladder
