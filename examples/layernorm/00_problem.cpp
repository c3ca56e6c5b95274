#include "layernorm.hpp"

template <class T>
void reference(const LayerNorm<T>& a, ladder::Stream) {
#pragma omp parallel for
  for (std::int64_t row = 0; row < a.rows; ++row) {
    const T* x = a.x + row * a.width;
    double mean = 0, squares = 0;
    for (int i = 0; i < a.width; ++i) mean += float(x[i]);
    mean /= a.width;
    for (int i = 0; i < a.width; ++i) squares += (float(x[i]) - mean) * (float(x[i]) - mean);
    const double scale = 1 / std::sqrt(squares / a.width + kEpsilon);
    for (int i = 0; i < a.width; ++i) {
      a.y[row * a.width + i] =
          T(float((float(x[i]) - mean) * scale * float(a.weight[i]) + float(a.bias[i])));
    }
  }
}

const BothTypes problems([]<class T>(T) {
  constexpr ladder::Type type = ladder::type_of<T>;
  ladder::AddProblem({.name = LayerNorm<T>::problem,
                      .summary = "layer normalisation of the rows of a matrix",
                      .parameters = {{"rows", 1024}, {"width", 768}},
                      .inputs = {{"x", {type}, {"rows", "width"}},
                                 {"weight", {type}, {"width"}},
                                 {"bias", {type}, {"width"}}},
                      .outputs = {{"y", type, {"rows", "width"}}},
                      .cases = {{"small", {}}, {"large", {{"rows", 32768}, {"width", 4096}}}},
                      .trusted_variant = "reference",
                      .element = type});
  ladder::AddVariant<LayerNorm<T>>(
      {.name = "reference", .change = "all cores, in double", .place = ladder::Place::cpu},
      reference<T>);
});
