#include "check/canonical.hpp"

#include <cstring>

#include "core/element.hpp"
#include "core/fields.hpp"
#include "core/memory.hpp"

namespace ladder {
namespace {

bool is_free(const Output& output) { return output.any_order || !output.length.empty(); }

std::int64_t all_rows(const Array& array) { return array.shape().empty() ? 1 : array.shape()[0]; }

/// By value, so that rows which differ by rounding land in the same places.
std::vector<std::int64_t> sorted_order(const Array& array, std::int64_t rows) {
  const std::size_t stride = row_bytes(array);
  std::vector<Field> numbers;
  for (int start = 0; start < static_cast<int>(stride); start += array.type().bytes) {
    for (const Field& field : fields_of(array.type()))
      numbers.push_back({field.type, start + field.offset});
  }
  const auto at = [&](std::int64_t row, const Field& number) {
    return array.data() + row * stride + number.offset;
  };
  const auto key = [&](std::int64_t row, const Field& number) {
    const double value = element(number.type, at(row, number), 0).re;
    return std::isnan(value) ? INFINITY : value;
  };
  std::vector<std::pair<double, std::int64_t>> keyed(numbers.empty() ? 0 : rows);
  for (std::int64_t row = 0; row < std::ssize(keyed); ++row)
    keyed[row] = {key(row, numbers[0]), row};
  std::ranges::sort(keyed, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    for (const Field& number : numbers) {
      const double of_a = key(a.second, number), of_b = key(b.second, number);
      if (of_a != of_b) return of_a < of_b;
      // Large integers can be one double, and so can NaN and infinity here.
      const int order =
          of_a == 0 ? 0
                    : std::memcmp(at(a.second, number), at(b.second, number), number.type.bytes);
      if (order != 0) return order < 0;
    }
    return false;
  });
  std::vector<std::int64_t> order(keyed.size());
  std::ranges::transform(keyed, order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

std::uint64_t digest_in_any_order(const std::byte* data, std::int64_t rows, std::size_t stride) {
  std::uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (rows > 1 << 18)
  for (std::int64_t row = 0; row < rows; ++row) {
    std::uint64_t digest = 0;
    for (std::size_t at = 0; at < stride; at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, data + row * stride + at, std::min<std::size_t>(8, stride - at));
      digest = digest_term(digest ^ word, at);
    }
    sum += digest;
  }
  return sum;
}

}  // namespace

bool has_free_form(const Problem& problem) { return std::ranges::any_of(problem.outputs, is_free); }

std::size_t row_bytes(const Array& array) {
  return all_rows(array) == 0 ? 0 : array.bytes() / all_rows(array);
}

std::int64_t used_rows(const Output& output, const Arrays& outputs) {
  const std::int64_t rows = all_rows(outputs.at(output.name));
  if (output.length.empty()) return rows;
  const Array& length = outputs.at(output.length);
  return static_cast<std::int64_t>(
      std::clamp(real_element(length.type(), length.data(), 0), 0.0, static_cast<double>(rows)));
}

Arrays canonical(const Problem& problem, Arrays outputs) {
  for (const Output& output : problem.outputs) {
    if (!is_free(output)) continue;
    const Array& given = outputs.at(output.name);
    const std::int64_t rows = used_rows(output, outputs);
    const std::size_t stride = row_bytes(given);
    const Array tidy(given.type(), given.shape());
    host_memory().fill(tidy.data() + rows * stride, std::byte{0}, tidy.bytes() - rows * stride);
    if (output.any_order) {
      std::byte* to = tidy.data();
      for (const std::int64_t row : sorted_order(given, rows)) {
        to = std::copy_n(given.data() + row * stride, stride, to);
      }
    } else {
      host_memory().copy(tidy.data(), given.data(), rows * stride);
    }
    outputs[output.name] = tidy;
  }
  return outputs;
}

std::uint64_t canonical_digest(const Problem& problem, const Arrays& outputs) {
  std::uint64_t digest = 0;
  for (const Output& output : problem.outputs) {
    const Array& array = outputs.at(output.name);
    const std::int64_t rows = used_rows(output, outputs);
    digest = scramble(digest) + (output.any_order
                                     ? digest_in_any_order(array.data(), rows, row_bytes(array))
                                     : host_memory().digest(array.data(), rows * row_bytes(array)));
  }
  return digest;
}

}  // namespace ladder
