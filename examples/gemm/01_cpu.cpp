// A row of C at a time, so that the inner loop runs along B and can be vectorised.
#include "gemm.hpp"

template <class T>
void on_cpu(const Gemm<T>& g, ladder::Stream) {
#pragma omp parallel for
  for (std::int64_t row = 0; row < g.m; ++row) {
    std::vector<float> sums(g.n);
    for (std::int64_t i = 0; i < g.k; ++i) {
      const auto a = float(g.a[row * g.k + i]);
      for (std::int64_t column = 0; column < g.n; ++column)
        sums[column] += a * float(g.b[i * g.n + column]);
    }
    for (std::int64_t column = 0; column < g.n; ++column) g.c[row * g.n + column] = T(sums[column]);
  }
}

const ladder::ForTypes<float, bfloat16> variants([]<class T>(T) {
  ladder::AddVariant<Gemm<T>>({.name = "cpu", .change = "all cores", .place = ladder::Place::cpu},
                              on_cpu<T>);
});
