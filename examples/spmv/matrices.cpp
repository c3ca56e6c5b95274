// Where the matrices come from: a Matrix Market file, or else a band of rows of uneven length.
#include <ladder/matrix_market.hpp>

#include "spmv.hpp"

ladder::Arrays read_matrix(const std::filesystem::path& file, ladder::Parameters& found) {
  const ladder::CsrMatrix matrix = ladder::read_matrix_market(file);
  found.set("columns", matrix.columns);
  return {{"offsets", matrix.row_offsets},
          {"indices", matrix.column_indices},
          {"values", matrix.values}};
}

template <class T>
void generate_band(ladder::Instance& instance) {
  const std::int64_t rows = instance.parameters.integer("rows"),
                     columns = instance.parameters.integer("columns");
  const double mean_length = instance.parameters.real("entries") / static_cast<double>(rows);
  // The structure is the same for every seed, so that a new draw suits a variant's plan.
  ladder::Random structure(0), random(instance.seed);
  std::vector<int> offsets = {0}, indices;
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t length =
        std::min(columns, structure.integer(0, std::llround(2 * mean_length) + 1));
    for (std::int64_t i = 0; i < length; ++i)
      indices.push_back(static_cast<int>(row * (columns - length) / rows + i));
    if (indices.size() > INT32_MAX) throw ladder::InputError("a matrix can have 2^31 - 1 entries");
    offsets.push_back(static_cast<int>(indices.size()));
  }
  const std::int64_t entries = std::ssize(indices);
  const auto uniform = [&](std::int64_t count) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(random.uniform(-1, 1));
    return ladder::Array::from(std::move(values), {count});
  };
  instance.parameters.set("entries", entries);
  instance.inputs = {{"offsets", ladder::Array::from(std::move(offsets), {rows + 1})},
                     {"indices", ladder::Array::from(std::move(indices), {entries})},
                     {"values", uniform(entries)},
                     {"x", uniform(columns)}};
}

template void generate_band<float>(ladder::Instance&);
template void generate_band<double>(ladder::Instance&);
