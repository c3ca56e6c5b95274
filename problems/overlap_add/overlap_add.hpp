// What every overlap_add variant shares: its arguments, and two ways to index them.
//
// As asked: x[c][e + hop d] += y[a][c][e][b] z[a][z_step d][b].
//
// By output: a pair (a, b) is a *source*, a signal of D samples. Every hop-th output of a channel,
// from one phase on, is a *branch*, and the outputs of all branches at one time are a *frame*. A
// branch sees every hop-th tap, so it is an ordinary filter of `delays` taps for each source:
//
//     output(branch, frame) = sum of tap(branch, source, delay) sample(source, frame - delay)
#pragma once

#include <cstdint>

#include "ladder/complex.hpp"
#include "ladder/ladder.hpp"

namespace overlap_add {

using ladder::ceil_div;
using ladder::Stream;
using Complex = ladder::Complex<float>;

struct Sizes {
  std::int64_t A, B, C, D, E, R;
  std::int64_t hop, z_step;
  /// The outputs of one channel.
  std::int64_t length;
  /// These fit an int, with room for a loop to step past the end.
  int sources, branches, delays;
  std::int64_t frames;

  static Sizes of(const ladder::Parameters& parameters);

  /// The complex products in the sum as asked.
  double products() const { return 1.0 * sources * C * D * E; }
};

/// The limit on Sizes::sources, branches and delays.
inline constexpr std::int64_t kMaxCount = 1 << 30;

/// In most variants a block works on a *group* of this many branches, which share every sample that
/// it loads.
inline constexpr int kGroup = 8;

LADDER_HOST_DEVICE inline int count_groups(const Sizes& sizes) {
  return static_cast<int>(ceil_div(sizes.branches, kGroup));
}

/// The terms that may be added one after another in float. With more, rounding can pile up past the
/// check's tolerance.
inline constexpr int kMostTerms = 256;

/// The size of the pieces, when `count` is cut evenly into the fewest that have at most `most`.
inline int even_piece(std::int64_t count, std::int64_t most) {
  return static_cast<int>(ceil_div(count, ceil_div(count, most)));
}

/// Evenly spaced elements, of which those from 0 to `size` exist.
template <class T>
struct Strided {
  T* data;
  std::int64_t stride;
  std::int64_t size;

  LADDER_HOST_DEVICE T& operator[](std::int64_t i) const { return data[i * stride]; }
  LADDER_HOST_DEVICE bool has(std::int64_t i) const { return i >= 0 && i < size; }
  LADDER_HOST_DEVICE Complex or_zero(std::int64_t i) const {
    return has(i) ? (*this)[i] : Complex{};
  }
};

struct Args : Sizes {
  static constexpr auto problem = "overlap_add";

  const Complex* y;
  const Complex* z;
  Complex* x;

  /// y[a][c][.][b]
  LADDER_HOST_DEVICE Strided<const Complex> filter(int a, int b, int c) const {
    return {y + (a * C + c) * E * B + b, B, E};
  }

  /// z[a][z_step .][b]
  LADDER_HOST_DEVICE Strided<const Complex> signal(int a, int b) const {
    return {z + a * R * B + b, z_step * B, D};
  }
  LADDER_HOST_DEVICE Strided<const Complex> signal(int source) const {
    return signal(source / static_cast<int>(B), source % static_cast<int>(B));
  }

  /// A branch's outputs, by frame. There are none past the last branch.
  LADDER_HOST_DEVICE Strided<Complex> outputs(int branch) const {
    const int c = branch / static_cast<int>(hop), phase = branch % static_cast<int>(hop);
    const bool in_last_frame = (frames - 1) * hop + phase < length;
    return {x + c * length + phase, hop, branch < branches ? frames - !in_last_frame : 0};
  }

  /// Zero past the last branch and the last tap.
  LADDER_HOST_DEVICE Complex tap(int branch, int source, std::int64_t delay) const {
    if (branch >= branches) return {};
    return filter(source / B, source % B, branch / hop).or_zero(branch % hop + hop * delay);
  }

  static Args bind(const ladder::Call& call) {
    return {Sizes::of(call.parameters), call.input<Complex>("y").data,
            call.input<Complex>("z").data, call.output<Complex>("x").data};
  }
};

using Launcher = ladder::Launcher<Args>;
using AddVariant = ladder::AddVariant<Args>;

/// The arithmetic of a variant that forms every product.
inline ladder::Flops direct_flops(const ladder::Parameters& parameters) {
  return {.fp32 = 8 * Sizes::of(parameters).products()};
}

}  // namespace overlap_add
