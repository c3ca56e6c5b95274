// Faults that default inputs, poisons or tolerances could hide, beside honest variants that look
// suspicious.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "study.hpp"

namespace traps {
namespace {

using ladder::AddProblem;
using ladder::Problem;

template <class A, class Function>
void elementwise(const char* name, Function function) {
  on_cpu<A>(name, [function](const A& a) { std::ranges::transform(a.x, a.y.begin(), function); });
}

template <class Real>
Real sum_of(const float* first, const float* last) {
  return std::accumulate(first, last, Real{0});
}

TRAP_PROBLEM(Tiny, "tiny");
const Register tiny([] {
  AddProblem(Tiny::declaration(5000));
  elementwise<Tiny>("reference", [](double x) { return 1e-12 * std::exp(x); });
  elementwise<Tiny>("in_float", [](float x) { return 1e-12F * std::exp(x); });
  elementwise<Tiny>("bad_zeros", [](float) { return 0; });
  elementwise<Tiny>("bad_by_a_percent", [](double x) { return 1.012e-12 * std::exp(x); });
});

TRAP_PROBLEM(Steep, "steep");
const Register steep([] {
  AddProblem(Steep::declaration(5000));
  elementwise<Steep>("reference", [](double x) { return std::exp(20 * x); });
  elementwise<Steep>("in_float", [](float x) { return std::exp(20 * x); });
  elementwise<Steep>("bad_small_answers", [](float x) { return x < -0.3F ? 0 : std::exp(20 * x); });
});

TRAP_PROBLEM(Precise, "precise", double, double);
const Register precise([] {
  AddProblem(Precise::declaration(5000));
  elementwise<Precise>("reference", [](double x) { return x / 3; });
  elementwise<Precise>("by_reciprocal", [](double x) { return x * (1.0 / 3); });
  elementwise<Precise>("bad_in_float", [](double x) { return static_cast<float>(x) / 3; });
});

TRAP_PROBLEM(Root, "root");
const Register some_nan([] {
  AddProblem(Root::declaration(5000));
  elementwise<Root>("reference", [](double x) { return std::sqrt(x); });
  elementwise<Root>("in_float", [](float x) { return std::sqrt(x); });
  elementwise<Root>("bad_absolute", [](float x) { return std::sqrt(std::abs(x)); });
});

TRAP_PROBLEM(AllNan, "all_nan");
TRAP_PROBLEM(Ranged, "ranged");
const Register logarithms([] {
  const auto sum_logarithms = [](const auto& a) {
    a.y[0] = std::transform_reduce(a.x.begin(), a.x.end(), 0.0, std::plus{},
                                   [](double x) { return std::log(x); });
  };
  AddProblem(AllNan::declaration(5000, 1));
  on_cpu<AllNan>("reference", sum_logarithms);
  Problem ranged = Ranged::declaration(5000, 1);
  ranged.inputs[0].range = {1, 3};
  AddProblem{ranged};
  on_cpu<Ranged>("reference", sum_logarithms);
});

TRAP_PROBLEM(Unchanging, "unchanging");
TRAP_PROBLEM(Constant, "constant");
const Register constants([] {
  const auto count = [](const auto& a) { a.y[0] = a.x.size; };
  AddProblem(Unchanging::declaration(100, 1));
  on_cpu<Unchanging>("reference", count);
  Problem constant = Constant::declaration(100, 1);
  constant.outputs[0].constant = true;
  AddProblem{constant};
  on_cpu<Constant>("reference", count);
  on_cpu<Constant>("bad_idle", [](const Constant&) {});
});

const Register sums([] {
  AddProblem(Sum::declaration(1 << 20, 1));
  on_cpu<Sum>("reference", [](const Sum& a) { a.y[0] = sum_of<double>(a.x.begin(), a.x.end()); });
  on_cpu<Sum>("in_float", [](const Sum& a) { a.y[0] = sum_of<float>(a.x.begin(), a.x.end()); });
  on_cpu<Sum>("bad_drops_last",
              [](const Sum& a) { a.y[0] = sum_of<double>(a.x.begin(), a.x.end() - 1); });
});

const Register least([] {
  AddProblem(Least::declaration(1 << 18, 1));
  static const auto fold = [](float from, const float* first, const float* last) {
    return std::accumulate(first, last, from, [](float a, float x) { return std::fmin(a, 2 + x); });
  };
  on_cpu<Least>("reference",
                [](const Least& a) { a.y[0] = fold(INFINITY, a.x.begin(), a.x.end()); });
  on_cpu<Least>("bad_no_start",
                [](const Least& a) { a.y[0] = fold(a.y[0], a.x.begin(), a.x.end()); });
  on_cpu<Least>("bad_low_start", [](const Least& a) { a.y[0] = fold(2, a.x.begin(), a.x.end()); });
  on_cpu<Least>("bad_constant", [](const Least& a) { a.y[0] = 1; });
  on_cpu<Least>("bad_skips_first",
                [](const Least& a) { a.y[0] = fold(INFINITY, a.x.begin() + 1, a.x.end()); });
  on_cpu<Least>("bad_skips_last",
                [](const Least& a) { a.y[0] = fold(INFINITY, a.x.begin(), a.x.end() - 1); });
  on_cpu<Least>("bad_never_resets", [held = INFINITY](const Least& a) mutable {
    a.y[0] = held = fold(held, a.x.begin(), a.x.end());
  });
});

const Register copies([] {
  AddProblem(Copy::declaration(1001));
  elementwise<Copy>("reference", [](float x) { return x; });
  on_cpu<Copy>("bad_whole_tiles", [](const Copy& a) {
    std::memcpy(a.y.data, a.x.data, ladder::ceil_div(a.x.size, 64) * 64 * sizeof(float));
  });
});

TRAP_PROBLEM(Bytes, "bytes", std::uint8_t, std::uint8_t);
TRAP_PROBLEM(Halving, "halving", std::int32_t, std::int32_t);
TRAP_PROBLEM(Counts, "counts", std::int32_t, std::int32_t);
const Register integers([] {
  AddProblem(Bytes::declaration(1000));
  elementwise<Bytes>("reference", [](int x) { return x / 2; });
  elementwise<Bytes>("bad_seven_bits", [](int x) { return x % 128 / 2; });
  AddProblem(Halving::declaration(1000));
  elementwise<Halving>("reference", [](int x) { return x / 2; });
  elementwise<Halving>("bad_sixteen_bits", [](int x) { return x % 65536 / 2; });
  elementwise<Halving>("bad_shift", [](int x) { return x >> 1; });
  // Its inputs are indices, which the reference shows by failing on wide ones.
  AddProblem(Counts::declaration(1000, 100));
  on_cpu<Counts>("reference", [](const Counts& a) {
    std::ranges::fill(a.y, 0);
    for (const int x : a.x) ++a.y[x];
  });
});

TRAP_PROBLEM(Positives, "positives", float, std::int32_t);
TRAP_PROBLEM(Generated, "generated", float, std::int32_t);
template <class A>
void add_counters() {
  static const auto count = [](const A& a) {
    return static_cast<int>(std::ranges::count_if(a.x, [](float x) { return x > 0; }));
  };
  on_cpu<A>("reference", [](const A& a) { a.y[0] = count(a); });
  on_cpu<A>("bad_first_answer",
            [first = -1](const A& a) mutable { a.y[0] = first = first < 0 ? count(a) : first; });
}
const Register positives([] {
  AddProblem(Positives::declaration(5000, 1));
  add_counters<Positives>();
  Problem generated = Generated::declaration(5000, 1);
  generated.generate = [](ladder::Instance& instance) {  // It takes no notice of the seed.
    std::vector<float> x(instance.parameters.integer("n"));
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = std::cos(static_cast<float>(i));
    instance.inputs["x"] = ladder::Array::from(x, {std::ssize(x)});
  };
  AddProblem{generated};
  add_counters<Generated>();
});

}  // namespace
}  // namespace traps
