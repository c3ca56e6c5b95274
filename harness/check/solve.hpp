// One variant on one instance, unchecked.
#pragma once

#include <memory>
#include <string>

#include "core/instance.hpp"
#include "gpu/gpu.hpp"

namespace ladder {

struct NoGpu : Unsupported {
  using Unsupported::Unsupported;
};

/// A variant wrote where it must not. Nothing in its process can be trusted after that.
struct Trespass : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The GPU, opened when it is first asked for.
class LazyGpu {
 public:
  LazyGpu() = default;
  explicit LazyGpu(std::unique_ptr<Gpu> gpu) : gpu_(std::move(gpu)) {}

  /// Null where there is none.
  Gpu* find();
  /// Throws NoGpu where there is none.
  Gpu& get();

 private:
  std::unique_ptr<Gpu> gpu_;
  std::string why_not_;
};

/// Runs a variant's prepare phase. `setup` needs no card. `arrays` are those of its launches, for a
/// variant that plans on them. On return the traits have a place.
Prepared prepare_variant(const Variant& variant, const Instance& instance, Setup setup,
                         LazyGpu& gpu, const Call* arrays = nullptr);

/// One launch, from host memory to host memory. With `guard_bytes`, it works on a copy of the
/// arrays between guard bands, and throws Trespass if it damages them.
Arrays solve_with(const Variant& variant, const Instance& instance, const Setup& setup,
                  LazyGpu& gpu, std::size_t guard_bytes = 0);

}  // namespace ladder
