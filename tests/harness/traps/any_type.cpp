// One problem in every floating-point type, and problems with irregular arrays.
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "ladder/narrow.hpp"
#include "study.hpp"

namespace traps {
namespace {

using ladder::AddProblem;
using ladder::Precision;
using ladder::Problem;
using ladder::type_of;
using ladder::View;

/// y = A x.
template <class T>
struct Product {
  static constexpr auto problem = "product";
  using Element = T;
  View<const T> matrix, x;
  View<T> y;

  static Product bind(const ladder::Call& call) {
    return {call.input<T>("matrix"), call.input<T>("x"), call.output<T>("y")};
  }
};

template <class T>
double wide(T value) {
  if constexpr (std::is_same_v<T, double>) {
    return value;
  } else {
    return static_cast<float>(value);
  }
}

template <class T>
double exact_row(const Product<T>& a, Index row) {
  double sum = 0;
  for (Index i = 0; i < a.x.size; ++i) sum += wide(a.matrix[row * a.x.size + i]) * wide(a.x[i]);
  return sum;
}

enum Fault { kNone, kDropsLast, kSwaps };

/// Rounds the operands to `Operand` and the running sum to `Sum`.
template <class T, class Sum, Fault kFault = kNone, class Operand = T>
void add_product(const char* name, Precision precision = Precision::full) {
  const auto launch = [](const Product<T>& a, Stream) {
    const auto operand = [](T value) { return wide(Operand(wide(value))); };
    for (Index row = 0; row < a.y.size; ++row) {
      auto sum = Sum(0.0);
      for (Index i = 0; i < a.x.size - (kFault == kDropsLast); ++i) {
        const Index at = kFault == kSwaps ? i * a.y.size + row : row * a.x.size + i;
        sum = Sum(wide(sum) + operand(a.matrix[at]) * operand(a.x[i]));
      }
      a.y[row] = T(wide(sum));
    }
  };
  ladder::AddVariant<Product<T>>(
      {.name = name, .place = ladder::Place::cpu, .precision = precision}, +launch);
}

const ladder::ForTypes<double, float, __half, __nv_bfloat16, __nv_fp8_e4m3, __nv_fp8_e5m2> products(
    []<class T>(T) {
      AddProblem({.name = "product",
                  .parameters = {{"rows", 64}, {"columns", 4096}},
                  .inputs = {{"matrix", {type_of<T>}, {"rows", "columns"}},
                             {"x", {type_of<T>}, {"columns"}}},
                  .outputs = {{"y", type_of<T>, {"rows"}}},
                  .cases = {{"usual", {}}},
                  .reference_at = ladder::each_element(exact_row<T>),
                  .element = type_of<T>});
      using Sum = std::conditional_t<sizeof(T) == 8, double, float>;
      using TooNarrow =
          std::conditional_t<sizeof(T) == 8, float, std::conditional_t<sizeof(T) == 4, __half, T>>;
      add_product<T, Sum>("naive");
      add_product<T, Sum, kDropsLast>("bad_drops_last");
      add_product<T, Sum, kSwaps>("bad_swaps");
      add_product<T, TooNarrow>("bad_narrow_sum");
      if constexpr (std::is_same_v<T, float>) {
        add_product<T, Sum, kNone, __half>("in_half", Precision::fp16);
        add_product<T, Sum, kNone, __half>("bad_undeclared");
        add_product<T, Sum, kNone, __nv_bfloat16>("bad_worse_than_declared", Precision::fp16);
        add_product<T, Sum, kDropsLast, __half>("bad_in_half", Precision::fp16);
      }
    });

/// Its terms cancel, and on some draws its last weight is far larger than the others.
template <class T>
struct Normalised {
  static constexpr auto problem = "normalised";
  using Element = T;
  View<const T> x, weight;
  View<T> y;

  static Normalised bind(const ladder::Call& call) {
    return {call.input<T>("x"), call.input<T>("weight"), call.output<T>("y")};
  }
};

/// Each row is shifted by the weights, kept as `Kept`, and normalised in `Real`.
template <class T, class Real, class Kept, Fault kFault = kNone>
void normalise(const Normalised<T>& a, Stream) {
  const Index width = a.weight.size;
  for (Index start = 0; start < a.x.size; start += width) {
    const auto at = [&](Index i) {
      return Real(wide(Kept(wide(a.x[start + i]) + wide(a.weight[i]))));
    };
    Real sum = 0, squares = 0;
    for (Index i = 0; i < width - (kFault == kDropsLast); ++i) sum += at(i);
    const Real mean = sum / Real(width);
    for (Index i = 0; i < width - (kFault == kDropsLast); ++i)
      squares += (at(i) - mean) * (at(i) - mean);
    const Real scale = 1 / std::sqrt(squares / Real(width));
    for (Index i = 0; i < width; ++i)
      a.y[start + i] = T((at(i) - mean) * scale * wide(a.weight[i]) - wide(a.weight[i]));
  }
}

const ladder::ForTypes<float, __nv_bfloat16> normalised([]<class T>(T) {
  AddProblem({.name = "normalised",
              .inputs = {{"x", {type_of<T>}, {256, 2048}}, {"weight", {type_of<T>}, {2048}}},
              .outputs = {{"y", type_of<T>, {256, 2048}}},
              .cases = {{"usual", {}}},
              .trusted_variant = "reference",
              .element = type_of<T>});
  using Add = ladder::AddVariant<Normalised<T>>;
  Add({.name = "reference", .place = ladder::Place::cpu}, normalise<T, double, double>);
  Add({.name = "naive", .place = ladder::Place::cpu}, normalise<T, float, T>);
  Add({.name = "bad_drops_last", .place = ladder::Place::cpu}, normalise<T, float, T, kDropsLast>);
});

struct Pair {
  int first, second;
};

/// It has padding.
struct Scored {
  bool positive;
  double score;
  std::int16_t ends[2];
};

TRAP_PROBLEM(Structs, "structs", Pair, Scored);
TRAP_PROBLEM(Flags, "flags", bool, bool);
const Register structs([] {
  static const auto score = [](const Structs& a, double third, int fault) {
    for (Index i = 0; i < a.x.size; ++i) {
      const auto [first, second] = a.x[i];
      a.y[i].positive = first > second;
      a.y[i].score = first * third;
      a.y[i].ends[0] = static_cast<std::int16_t>(first);
      a.y[i].ends[1] = static_cast<std::int16_t>(second ^ fault);
    }
  };
  AddProblem(Structs::declaration(1000));
  on_cpu<Structs>("reference", [](const Structs& a) { score(a, 1.0 / 3, 0); });
  on_cpu<Structs>("rounded", [](const Structs& a) { score(a, 1 - 2.0 / 3, 0); });
  on_cpu<Structs>("bad_score", [](const Structs& a) { score(a, 1.0F / 3, 0); });
  on_cpu<Structs>("bad_last_field", [](const Structs& a) { score(a, 1.0 / 3, 1); });

  AddProblem(Flags::declaration(1000));
  on_cpu<Flags>("reference", [](const Flags& a) {
    std::ranges::transform(a.x, a.y.begin(), std::logical_not{});
  });
  on_cpu<Flags>("bad_writes_only_true", [](const Flags& a) {
    for (Index i = 0; i < a.x.size; ++i) {
      if (!a.x[i]) a.y[i] = true;
    }
  });
});

/// The positive elements, in any order.
struct Kept {
  static constexpr auto problem = "kept";
  View<const float> x;
  View<float> y;
  View<int> count;

  static Kept bind(const ladder::Call& call) {
    return {call.input<float>("x"), call.output<float>("y"), call.output<int>("count")};
  }
  float* keep() const {
    float* const end =
        std::copy_if(x.begin(), x.end(), y.begin(), [](float value) { return value > 0; });
    count[0] = static_cast<int>(end - y.begin());
    return end;
  }
};

const Register kept([] {
  AddProblem({.name = "kept",
              .parameters = {{"n", 999}},
              .inputs = {{"x", {type_of<float>}, {"2 * n + 1"}}},
              .outputs = {{.name = "y",
                           .type = type_of<float>,
                           .shape = {"2 * n + 1"},
                           .length = "count",
                           .any_order = true},
                          {"count", type_of<int>, {1}}},
              .cases = {{"usual", {}}},
              .trusted_variant = "reference"});
  on_cpu<Kept>("reference", [](const Kept& a) { a.keep(); });
  on_cpu<Kept>("reversed", [](const Kept& a) { std::reverse(a.y.begin(), a.keep()); });
  on_cpu<Kept>("bad_one_twice", [](const Kept& a) { a.keep(), a.y[0] = a.y[1]; });
  on_cpu<Kept>("bad_count", [](const Kept& a) { a.keep(), --a.count[0]; });
});

/// Its reference is slow, and leaves a sign in the folder each time that it starts.
TRAP_PROBLEM(Slow, "slow");
double slowly_doubled(const Slow& a, Index i) {
  if (i == 1) std::filesystem::create_directory("reference-" + std::to_string(a.x[1] + a.x[2]));
  if (i % 64 == 1) usleep(20'000);
  return 2 * a.x[i];
}

template <int kFactor>
void scale(const Slow& a, Stream) {
  for (Index i = 0; i < a.x.size; ++i) a.y[i] = kFactor * a.x[i];
}

const Register slow([] {
  Problem problem = Slow::declaration(1024);
  problem.trusted_variant.clear();
  problem.reference_at = ladder::each_element(slowly_doubled);
  AddProblem{problem};
  ladder::AddVariant<Slow>({.name = "naive", .place = ladder::Place::cpu}, scale<2>);
  // It computes its answer when it plans.
  ladder::AddVariant<Slow>(
      {.name = "bad_planner", .place = ladder::Place::cpu, .plans_on_arrays = true},
      +[](const Slow& arrays, const Setup&) -> ladder::Launcher<Slow> {
        return [x = std::vector(arrays.x.begin(), arrays.x.end())](const Slow& a, Stream) {
          scale<2>({{x.data(), a.x.size}, a.y}, nullptr);
        };
      });
});

/// Its reference would take minutes, and its oracle is right only for an even size.
TRAP_PROBLEM(Audited, "audited");
const Register audited([] {
  Problem problem = Audited::declaration(1 << 20);
  problem.reference_at = ladder::each_element(+[](const Audited& a, Index i) {
    usleep(100);
    return 2.0 * a.x[i];
  });
  AddProblem{problem};
  static const auto twice = [](const Audited& a) {
    for (Index i = 0; i < a.x.size / 2 * 2; ++i) a.y[i] = 2 * a.x[i];
  };
  on_cpu<Audited>("naive", twice);
  add<Audited>({.name = "oracle", .place = ladder::Place::cpu, .kind = ladder::Kind::oracle},
               [](const Audited& a, Stream) { twice(a); });
});

}  // namespace
}  // namespace traps
