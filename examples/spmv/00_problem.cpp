#include "spmv.hpp"

template <class T>
void reference(const Spmv<T>& a, ladder::Stream) {
#pragma omp parallel for schedule(guided)
  for (std::int64_t row = 0; row < a.y.size; ++row) {
    double sum = 0;
    for (int i = a.offsets[row]; i < a.offsets[row + 1]; ++i)
      sum += double{a.values[i]} * a.x[a.indices[i]];
    a.y[row] = T(sum);
  }
}

const BothTypes problems([]<class T>(T) {
  constexpr ladder::Type type = ladder::type_of<T>, index = ladder::type_of<int>;
  ladder::AddProblem(
      {.name = Spmv<T>::problem,
       .summary = "a sparse matrix times a vector",
       .parameters = {{"rows", 1000}, {"columns", 1000}, {"entries", 20'000}},
       .inputs = {{.name = "offsets", .types = {index}, .shape = {"rows + 1"}, .fixed = true},
                  {.name = "indices", .types = {index}, .shape = {"entries"}, .fixed = true},
                  {"values", {type}, {"entries"}},
                  {"x", {type}, {"columns"}}},
       .outputs = {{"y", type, {"rows"}}},
       .cases = {{"small", {}},
                 {"large", {{"rows", 1 << 21}, {"columns", 1 << 21}, {"entries", 1 << 26}}}},
       .generate = generate_band<T>,
       .trusted_variant = "reference",
       .work =
           [](const ladder::Instance& i) {
             return ladder::Work{i.parameters.real("entries"), "entry"};
           },
       .bundles = {{"matrix", ".mtx", read_matrix}},
       .element = type});
  ladder::AddVariant<Spmv<T>>(
      {.name = "reference", .change = "all cores", .place = ladder::Place::cpu}, reference<T>);
});
