#include "gemm.hpp"

template <class T>
double element(const Gemm<T>& g, std::int64_t index) {
  const std::int64_t row = index / g.n, column = index % g.n;
  double sum = 0;
  for (std::int64_t i = 0; i < g.k; ++i)
    sum += double{float(g.a[row * g.k + i])} * float(g.b[i * g.n + column]);
  return sum;
}

static ladder::Work work(const ladder::Instance& instance) {
  return {in_fp32(instance.parameters).fp32, "flop"};
}

static ladder::Parameters cube(int size) { return {{"m", size}, {"n", size}, {"k", size}}; }

const ladder::ForTypes<float, bfloat16> problems([]<class T>(T) {
  constexpr ladder::Type type = ladder::type_of<T>;
  ladder::AddProblem({.name = Gemm<T>::problem,
                      .summary = "the product of two matrices",
                      .parameters = {{"m", 256}, {"n", 256}, {"k", 256}},
                      .inputs = {{"a", {type}, {"m", "k"}}, {"b", {type}, {"k", "n"}}},
                      .outputs = {{"c", type, {"m", "n"}}},
                      .cases = {{"256", cube(256)}, {"1024", cube(1024)}, {"4096", cube(4096)}},
                      .work = work,
                      .reference_at = ladder::each_element(element<T>),
                      .element = type});
});
