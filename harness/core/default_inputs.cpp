#include "core/default_inputs.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/element.hpp"
#include "core/fields.hpp"
#include "core/memory.hpp"
#include "core/shapes.hpp"

namespace ladder {
namespace {

/// Calls `visit(i, random)` for each i below `size` in parallel, with the same numbers on any
/// machine.
template <class Visit>
void for_each_random(std::int64_t size, std::uint64_t seed, const Visit& visit) {
  constexpr std::int64_t kChunk = 1 << 16;
#pragma omp parallel for if (size > kChunk)
  for (std::int64_t start = 0; start < size; start += kChunk) {
    Random random(seed, start);
    for (std::int64_t i = start; i < std::min(size, start + kChunk); ++i) visit(i, random);
  }
}

/// The ends and the middle. They stay the same from one draw to the next, to catch a cache that
/// looks only there for a change.
bool is_landmark(std::int64_t i, std::int64_t size) {
  return size > 3 && (i == 0 || i == size / 2 || i == size - 1);
}

/// How one array is filled.
struct Layout {
  Pattern pattern;
  std::int64_t size;
  /// Where a spiked pattern has its largest value, and its smallest if that stands out too.
  std::int64_t peak = size - 1;
  std::int64_t trough = -1;
  /// Whether its other integers lie below the middle or above.
  int side = -1;
};

Layout layout_of(Pattern pattern, std::int64_t size, std::optional<int> probe) {
  if (!probe || size == 0) return {pattern, size};
  int part = 0;
  for (int bit = 1; bit < kProbes; bit *= 2) part = 2 * part + ((*probe & bit) != 0);
  const std::int64_t peak = (size / kProbes * part / kProbes * kProbes + *probe) % size;
  return {pattern, size, peak, size - 1 - peak,
          std::popcount(static_cast<unsigned>(*probe)) % 2 == 0 ? -1 : 1};
}

/// Where element `i` lies in its range, which runs from -1 to 1 here.
double place_in_range(const Layout& layout, std::int64_t i, bool is_integer, Random& random) {
  constexpr double kTiny = 0.0625, kSmall = 0.25, kTop = 0.999, kEndsARun = 1.0 / 1024;
  const auto [pattern, size, peak, trough, side] = layout;
  const bool first = i == 0, last = i == size - 1;
  if (pattern == Pattern::low) return first ? -kTiny : last ? -kTop : random.uniform(-0.5, -kSmall);
  if (pattern != Pattern::high && pattern != Pattern::spiked) return random.uniform(-1, 1);
  if (i == peak) return kTop;
  if (i == trough) return -0.75;
  // Long runs overflow narrow counters. All are on one side of the middle, as bools must be.
  if (is_integer && pattern == Pattern::spiked)
    return side * (random.uniform() < kEndsARun ? random.uniform(1e-9, kTiny) : 1e-9);
  if (is_landmark(i, size)) return first ? kTiny : kSmall;
  // The top rises, so that no two rows have one mean.
  if (pattern == Pattern::high) return random.uniform(kSmall, 0.5 + 0.5 * i / size);
  return i == size / 3 ? 0 : random.uniform(-kTiny, kTiny);  // A zero tells > from >=.
}

bool can_widen(const Input& input, Type type) {
  return type.is_integer() && type.bytes > 1 && !input.range && !input.fixed;
}

template <class T>
T draw(const Input& input, const Layout& layout, std::int64_t i, Random& random) {
  const Pattern pattern = layout.pattern;
  const auto within = [&](ValueRange range) {
    return std::midpoint(range.low, range.high) +
           (range.high - range.low) / 2 * place_in_range(layout, i, std::is_integral_v<T>, random);
  };
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    if (can_widen(input, type_of<T>) && pattern == Pattern::wide)
      return random.bits() & Limits::max();
    if (can_widen(input, type_of<T>) && pattern == Pattern::wide_signed)
      return static_cast<T>(random.bits());
    const ValueRange usual =
        sizeof(T) > 1 ? ValueRange{0, 99} : ValueRange{1.0 * Limits::min(), 1.0 * Limits::max()};
    const auto [low, high] = input.range.value_or(usual);
    if (pattern == Pattern::uniform) {
      return static_cast<T>(random.integer(std::llround(low), std::llround(high)));
    }
    return static_cast<T>(std::min(high, std::floor(within({low, high + 1}))));
  } else {
    const ValueRange range = input.range.value_or(ValueRange{-1, 1});
    if constexpr (type_of<T>.kind == 'c') {
      return static_cast<T>(std::complex<double>{within(range), within(range)});
    } else {
      return static_cast<T>(within(range));
    }
  }
}

/// Narrow floats and bools are made in a type that C++ has.
Array generate_numbers(Input input, Type type, const Shape& shape, const Layout& layout,
                       std::uint64_t seed) {
  if (type.kind == 'b') input.range = {0, 1};
  const Array array(type.kind == 'b'  ? type_of<std::uint8_t>
                    : is_narrow(type) ? type_of<float>
                                      : type,
                    shape);
  visit_type(array.type(), [&]<class T>(T) {
    const View<T> values = array.view<T>();
    for_each_random(values.size, seed, [&](std::int64_t i, Random& random) {
      values[i] = draw<T>(input, layout, i, random);
    });
  });
  return array.converted(type);
}

Array rescaled(const Array& numbers, Random& random) {
  const Array array =
      numbers.converted(is_narrow(numbers.type()) ? type_of<float> : numbers.type());
  visit_type(array.type(), [&]<class T>(T) {
    if constexpr (!std::is_integral_v<T>) {
      const View<T> values = array.view<T>();
      const double slope = 0.1 / static_cast<double>(values.size);
      for_each_random(values.size, random.bits(), [&](std::int64_t i, Random& local) {
        if (is_landmark(i, values.size)) return;
        const double factor = local.uniform(0.75, 0.85) + slope * static_cast<double>(i);
        values[i] *= static_cast<decltype(std::real(T{}))>(factor);
      });
    }
  });
  return array.converted(numbers.type());
}

}  // namespace

Pattern widest_pattern(const Input& input) {
  Pattern widest = Pattern::spiked;
  for (const Field& field : fields_of(input.types.front())) {
    if (!can_widen(input, field.type)) continue;
    widest = std::max(widest, field.type.kind == 'i' ? Pattern::wide_signed : Pattern::wide);
  }
  return widest;
}

void generate_inputs(const Problem& problem, Pattern pattern, Instance& instance,
                     std::optional<int> probe) {
  Random seeds(instance.seed);
  for (const Input& input : problem.inputs) {
    std::uint64_t seed = seeds.bits();
    if (instance.inputs.contains(input.name)) continue;
    const Type type = input.types.front();
    const Shape shape = resolve(input.shape, instance.parameters);
    const Layout layout = layout_of(pattern, element_count(shape), probe);
    if (type.kind != 'V') {
      instance.inputs[input.name] = generate_numbers(input, type, shape, layout, seed);
      continue;
    }
    const Array& structs = instance.inputs[input.name] = Array(type, shape);
    host_memory().fill(structs.data(), std::byte{0}, structs.bytes());  // For the padding.
    for (const Field& field : fields_of(type)) {
      set_column(structs, field, generate_numbers(input, field.type, shape, layout, seed++));
    }
  }
}

bool has_floats(Type type) {
  return !std::ranges::all_of(fields_of(type),
                              [](const Field& field) { return is_exact(field.type); });
}

void rescale(const Array& array, Random& random) {
  for (const Field& field : fields_of(array.type())) {
    if (!is_exact(field.type)) set_column(array, field, rescaled(column_of(array, field), random));
  }
}

void resample(const Array& array, Random& random) {
  const Array before = array.clone();
  const int bytes = array.type().bytes;
  for_each_random(array.size(), random.bits(), [&](std::int64_t i, Random& local) {
    std::copy_n(before.data() + local.integer(0, array.size() - 1) * bytes, bytes,
                array.data() + i * bytes);
  });
}

}  // namespace ladder
