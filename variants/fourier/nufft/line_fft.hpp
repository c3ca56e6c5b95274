// One line's FFT as two rounds of short DFTs with one exchange between them, keeping only the
// wanted frequencies. A line of length `first` * `second` takes as many threads as the larger.
#pragma once

#include <optional>
#include <vector>

#include "ladder/small_dft.hpp"
#include "variants/fourier/fourier.hpp"

namespace fourier {

inline constexpr int kMaxRadix = 24;

template <int... kRadices>
struct RadixSet {
  static bool contains(int radix) { return ((radix == kRadices) || ...); }

  /// Calls `body` with `radix` as a constant.
  template <class Body>
  LADDER_HOST_DEVICE static void dispatch(int radix, const Body& body) {
    static_cast<void>(
        ((radix == kRadices && (body(std::integral_constant<int, kRadices>{}), true)) || ...));
  }
};

using KnownRadices = RadixSet<2, 4, 8, 9, 10, 12, 16, 18, 20, kMaxRadix>;

struct Radices {
  int first;
  int second;
};

/// The most even split of `length` into two radices, the smaller first.
inline std::optional<Radices> split_length(int length) {
  for (auto first = static_cast<int>(std::sqrt(length)); first > 1; --first) {
    if (length % first == 0 && KnownRadices::contains(first) &&
        KnownRadices::contains(length / first)) {
      return Radices{first, length / first};
    }
  }
  return std::nullopt;
}

/// Values `stride` apart.
template <class T>
struct Strided {
  T* data;
  int stride;

  LADDER_HOST_DEVICE T& operator[](int i) const { return data[i * stride]; }
};

struct LineFft {
  Radices radices;
  /// The frequencies kept, centred on zero.
  int kept;
  /// See make_twiddles.
  const Complex<float>* twiddles;

  LADDER_HOST_DEVICE int length() const { return radices.first * radices.second; }

  /// The exchange is `first` rows of `second` values. An odd pitch avoids bank conflicts.
  LADDER_HOST_DEVICE int pitch() const { return radices.second | 1; }
  LADDER_HOST_DEVICE int exchange_size() const { return radices.first * pitch(); }

  /// Transforms the values thread, thread + second, ... into a column of the exchange.
  template <class Line>
  LADDER_HOST_DEVICE void first_round(int thread, const Line& in,
                                      Strided<Complex<float>> exchange) const {
    if (thread >= radices.second) return;
    KnownRadices::dispatch(radices.first, [&](auto radix) {
      Complex<float> values[decltype(radix)::value];
      ladder::unrolled<decltype(radix)::value>(
          [&](auto i) { values[i.value] = in[thread + i.value * radices.second]; });
      ladder::small_dft(values);
      ladder::unrolled<decltype(radix)::value>([&](auto k) {
        exchange[k.value * pitch() + thread] =
            values[k.value] * twiddles[k.value * radices.second + thread];
      });
    });
  }

  /// Transforms a row of the exchange into the frequencies thread, thread + first, ...
  LADDER_HOST_DEVICE void second_round(int thread, Strided<Complex<float>> exchange,
                                       Strided<Complex<float>> out, const float* corrections,
                                       float scale) const {
    if (thread >= radices.first) return;
    KnownRadices::dispatch(radices.second, [&](auto radix) {
      Complex<float> values[decltype(radix)::value];
      ladder::unrolled<decltype(radix)::value>(
          [&](auto i) { values[i.value] = exchange[thread * pitch() + i.value]; });
      ladder::small_dft(values);
      ladder::unrolled<decltype(radix)::value>([&](auto k) {
        int index = thread + k.value * radices.first + kept / 2;
        if (index >= length()) index -= length();
        if (index < kept) out[index] = values[k.value] * corrections[index] * scale;
      });
    });
  }
};

/// The factors between the two rounds, in the order of the exchange.
inline std::vector<Complex<float>> make_twiddles(Radices radices) {
  std::vector<Complex<float>> twiddles;
  const double length = radices.first * radices.second;
  for (int row = 0; row < radices.first; ++row) {
    for (int column = 0; column < radices.second; ++column) {
      twiddles.push_back(phasor<double>(row * column / length).as<float>());
    }
  }
  return twiddles;
}

}  // namespace fourier
