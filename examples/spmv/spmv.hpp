// y = A x, for a sparse matrix in compressed rows: row r has the entries from offsets[r] to
// offsets[r + 1].
#pragma once

#include <ladder/ladder.hpp>

template <class T>
struct Spmv {
  static constexpr auto problem = "spmv";
  using Element = T;
  ladder::View<const int> offsets, indices;
  ladder::View<const T> values, x;
  ladder::View<T> y;

  static Spmv bind(const ladder::Call& call) {
    return {call.input<int>("offsets"), call.input<int>("indices"), call.input<T>("values"),
            call.input<T>("x"), call.output<T>("y")};
  }
};

using BothTypes = ladder::ForTypes<float, double>;

/// In matrices.cpp.
ladder::Arrays read_matrix(const std::filesystem::path& file, ladder::Parameters& found);
template <class T>
void generate_band(ladder::Instance& instance);
