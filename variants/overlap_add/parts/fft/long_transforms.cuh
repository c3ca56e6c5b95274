// The two ends of `long_segments`: kernels that cut and transform segments of a chosen length, and
// that transform them back and crop them. A spectrum in memory is in the order that suits them.
#pragma once

#include "ladder/chain.cuh"
#include "variants/overlap_add/parts/device.cuh"
#include "variants/overlap_add/parts/fft/long_plan.hpp"

namespace overlap_add {

/// Some consecutive segments, with a transform for each source or each branch.
struct Stretch {
  std::int64_t first_segment;
  int transforms;
};

class LongTransforms {
 public:
  LongTransforms(const LongPlan& plan, const ladder::Card& card);

  bool can_chain() const { return ladder::can_chain(forward_); }

  /// Fills `spectra`, which is [segment][source][frequency], from the first that any part needs.
  void forward(const Args& args, const Segments& segments, Stretch stretch, Complex* spectra,
               ladder::Chain chain) const;

  /// Writes x from `spectra`, which is [segment][branch][frequency]. Or, given `filters` as
  /// [row][branch][frequency], it takes the spectra of `forward` and forms the products itself.
  void inverse(const Args& args, const Segments& segments, Stretch stretch, const Complex* spectra,
               const Complex* filters, ladder::Chain chain) const;

 private:
  LongPlan plan_;
  void (*forward_)(Args, Segments, Stretch, TransformBlock, Complex*);
  void (*inverse_)(Args, Segments, Stretch, TransformBlock, const Complex*, const Complex*);
};

}  // namespace overlap_add
