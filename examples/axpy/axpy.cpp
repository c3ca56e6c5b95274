#include "axpy.hpp"

#include <ladder/problem.hpp>

constexpr ladder::Type kFloat = ladder::type_of<float>;
const ladder::AddProblem problem({
    .name = Axpy::problem,
    .parameters = {{"n", 1000}, {"a", 2.0}},
    .inputs = {{"x", {kFloat}, {"n"}}, {"y", {kFloat}, {"n"}}},
    .outputs = {{.name = "y", .type = kFloat, .shape = {"n"}, .in_place = true}},
    .cases = {{"small", {{"n", 1 << 16}}}, {"large", {{"n", 1 << 26}}}},
    .trusted_variant = "reference",
});

static void on_cpu(const Axpy& args, ladder::Stream) {
  for (std::int64_t i = 0; i < args.y.size; ++i) args.y[i] += args.a * args.x[i];
}
const ladder::AddVariant<Axpy> reference({.name = "reference", .place = ladder::Place::cpu},
                                         on_cpu);
