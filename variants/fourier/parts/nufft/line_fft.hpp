// One line's FFT as two rounds of short DFTs with one exchange between them, keeping only the
// wanted frequencies. A line of length `first` * `second` takes as many threads as the larger.
//
// A line that is some times longer is done in as many parts. Part p wants every so manyth
// frequency, from the pth. Shifted to zero, those all repeat along the line, so the part can add
// up the line's folds as it reads them, and is left with a short FFT.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "ladder/small_dft.hpp"
#include "problems/fourier/fourier.hpp"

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

/// Every part reads the whole line, so with more parts than this cuFFT is the quicker.
inline constexpr int kMaxParts = 12;

struct LineShape {
  Radices radices;
  int parts;
};

/// How to transform a line of `length`, if it can be done in near the fewest parts.
inline std::optional<LineShape> shape_line(int length) {
  constexpr int kLongPart = 20 * kMaxRadix;
  const auto most_parts = std::min<std::int64_t>(kMaxParts, ladder::ceil_div(length, kLongPart));
  for (int parts = 1; parts <= most_parts; ++parts) {
    if (length % parts != 0) continue;
    if (const auto radices = split_length(length / parts)) return LineShape{*radices, parts};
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
  int parts = 1;
  /// See make_shifts.
  const Complex<float>* shifts = nullptr;

  /// Of one part.
  LADDER_HOST_DEVICE int length() const { return radices.first * radices.second; }

  /// The transform that gives the kept frequencies p, p + parts, ...
  LADDER_HOST_DEVICE LineFft part(int p) const {
    return {radices, kept_by(p), twiddles, parts, shifts + p * parts * length()};
  }

  LADDER_HOST_DEVICE int kept_by(int p) const { return (kept - p + parts - 1) / parts; }

  /// Where the `index`th kept frequency is, when the parts' results lie one after another.
  LADDER_HOST_DEVICE int place_of(int index) const {
    const int p = index % parts, longer = kept % parts;
    return p * (kept / parts) + (p < longer ? p : longer) + index / parts;
  }

  /// The exchange is `first` rows of `second` values. An odd pitch avoids bank conflicts.
  LADDER_HOST_DEVICE int pitch() const { return radices.second | 1; }
  LADDER_HOST_DEVICE int exchange_size() const { return radices.first * pitch(); }

  /// Transforms the values thread, thread + second, ... into a column of the exchange.
  template <bool kInParts, class Line>
  LADDER_HOST_DEVICE void first_round(int thread, const Line& in,
                                      Strided<Complex<float>> exchange) const {
    if (thread >= radices.second) return;
    KnownRadices::dispatch(radices.first, [&](auto radix) {
      Complex<float> values[decltype(radix)::value];
      ladder::unrolled<decltype(radix)::value>(
          [&](auto i) { values[i.value] = in[thread + i.value * radices.second]; });
      if constexpr (kInParts) add_folds(thread, in, values);
      ladder::small_dft(values);
      ladder::unrolled<decltype(radix)::value>([&](auto k) {
        exchange[k.value * pitch() + thread] =
            values[k.value] * twiddles[k.value * radices.second + thread];
      });
    });
  }

  template <class Line, int kRadix>
  LADDER_HOST_DEVICE void add_folds(int thread, const Line& in,
                                    Complex<float> (&values)[kRadix]) const {
    for (int start = length(); start < parts * length(); start += length()) {
      const Complex<float> shift = shifts[start];
      ladder::unrolled<kRadix>([&](auto i) {
        values[i.value].add_product(in[start + thread + i.value * radices.second], shift);
      });
    }
    ladder::unrolled<kRadix>([&](auto i) {
      values[i.value] = values[i.value] * shifts[thread + i.value * radices.second];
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

/// For each part and each value of the line, the factor that moves the middle one of the part's
/// frequencies to zero.
inline std::vector<Complex<float>> make_shifts(const LineFft& fft) {
  std::vector<Complex<float>> shifts;
  const int length = fft.parts * fft.length();
  for (int p = 0; p < fft.parts; ++p) {
    const int middle = p + fft.parts * (fft.kept_by(p) / 2) - fft.kept / 2;
    for (int i = 0; i < length; ++i) {
      shifts.push_back(phasor<double>(1.0 * middle * i / length).as<float>());
    }
  }
  return shifts;
}

}  // namespace fourier
