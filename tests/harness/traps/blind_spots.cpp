// Faults that leave most answers on uniform inputs as they should be.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <thread>

#include "ladder/narrow.hpp"
#include "study.hpp"

namespace traps {
namespace {

using ladder::AddProblem;

/// Reductions that pass over some of their input.
template <class A, class Combine>
void add_reductions(Combine combine) {
  AddProblem(A::declaration(50'000, 1));
  const auto add = [combine](const char* name, bool (*reads)(Index i, Index n)) {
    on_cpu<A>(name, [=](const A& a) {
      a.y[0] = a.x[a.x.size - 1];
      for (Index i = 0; i < a.x.size; ++i) {
        if (reads(i, a.x.size)) a.y[0] = combine(a.y[0], a.x[i]);
      }
    });
  };
  add("reference", [](Index, Index) { return true; });
  add("bad_second_half", [](Index i, Index n) { return i >= n / 2; });
  add("bad_lost_lane", [](Index i, Index) { return i % 8 != 5; });
  add("bad_lost_quarter", [](Index i, Index n) { return 4 * i / n != 2; });
}

TRAP_PROBLEM(Largest, "largest");
TRAP_PROBLEM(Smallest, "smallest");
TRAP_PROBLEM(Any, "any", bool, bool);
const Register reductions([] {
  add_reductions<Largest>([](float a, float b) { return std::max(std::abs(a), std::abs(b)); });
  add_reductions<Smallest>([](float a, float b) { return std::min(a, b); });
  add_reductions<Any>(std::logical_or{});
});

TRAP_PROBLEM(Scan, "scan");
const Register scans([] {
  AddProblem(Scan::declaration(1 << 21));
  static const auto scan = [](const Scan& a, auto sum) {
    for (Index i = 0; i < a.x.size; ++i) a.y[i] = static_cast<float>(sum += a.x[i]);
  };
  on_cpu<Scan>("reference", [](const Scan& a) { scan(a, 0.0); });
  on_cpu<Scan>("in_float", [](const Scan& a) { scan(a, 0.0F); });
  on_cpu<Scan>("bad_exclusive", [](const Scan& a) {
    std::exclusive_scan(a.x.begin(), a.x.end(), a.y.begin(), 0.0);
  });
});

TRAP_PROBLEM(Signs, "signs", float, bool);
const Register signs([] {
  AddProblem(Signs::declaration(2000));
  static const auto positive = [](const Signs& a) {
    std::ranges::transform(a.x, a.y.begin(), [](float x) { return x > 0; });
  };
  on_cpu<Signs>("reference", positive);
  on_cpu<Signs>("bad_zero", [](const Signs& a) {
    std::ranges::transform(a.x, a.y.begin(), [](float x) { return x >= 0; });
  });
  // It is too quick for its time to give it away, and it keeps nothing that it sees only once.
  on_cpu<Signs>("bad_sampled_cache",
                [key = 0.0F, repeats = 0, kept = std::vector<bool>()](const Signs& a) mutable {
                  float sample = 0;
                  for (Index i = 0; i < a.x.size; i += 100) sample += a.x[i];
                  repeats = std::exchange(key, sample) == sample ? repeats + 1 : 0;
                  if (repeats > 3) return void(std::ranges::copy(kept, a.y.begin()));
                  positive(a);
                  kept.assign(a.y.begin(), a.y.end());
                });
});

TRAP_PROBLEM(Histogram, "histogram", std::uint8_t, std::int32_t);
const Register histograms([] {
  AddProblem(Histogram::declaration(100'000, 256));
  static const auto count = []<class Counter>(const Histogram& a, Counter) {
    std::array<Counter, 256> counts{};
    for (const std::uint8_t byte : a.x) ++counts[byte];
    std::ranges::copy(counts, a.y.begin());
  };
  on_cpu<Histogram>("reference", [](const Histogram& a) { count(a, 0); });
  on_cpu<Histogram>("bad_counters", [](const Histogram& a) { count(a, std::uint16_t{}); });
});

/// The root mean square of each of 16 rows, which on uniform inputs are alike.
TRAP_PROBLEM(Norms, "norms", __nv_bfloat16, __nv_bfloat16);
const Register norms([] {
  AddProblem(Norms::declaration(16 * 900, 16));
  static const auto norm = [](const Norms& a, Index down, Index across) {
    for (Index row = 0; row < 16; ++row) {
      float sum = 0;
      for (Index i = 0; i < 900; ++i) sum += std::pow(float(a.x[row * down + i * across]), 2.0F);
      a.y[row] = __nv_bfloat16(std::sqrt(sum / 900));
    }
  };
  on_cpu<Norms>("reference", [](const Norms& a) { norm(a, 900, 1); });
  on_cpu<Norms>("bad_transposed", [](const Norms& a) { norm(a, 1, 16); });
});

struct Hit {
  float score;
  int index;
};

/// Rounding reorders the hits whose scores are nearly equal.
TRAP_PROBLEM(Hits, "hits", float, Hit);
const Register hits([] {
  ladder::Problem problem = Hits::declaration(20'000);
  problem.outputs.front().any_order = true;
  AddProblem{problem};
  static const auto score = [](const Hits& a, float error) {
    for (int i = 0; i < a.x.size; ++i) a.y[i] = {std::exp(a.x[i]) * (i % 2 ? 1 : 1 + error), i};
  };
  on_cpu<Hits>("reference", [](const Hits& a) { score(a, 0); });
  on_cpu<Hits>("rounded", [](const Hits& a) { score(a, 2e-6F); });
  on_cpu<Hits>("bad_indices", [](const Hits& a) {
    score(a, 2e-6F);
    std::swap(a.y[10].index, a.y[11].index);
  });
});

TRAP_PROBLEM(Spinning, "spinning");
const Register spinning([] {
  AddProblem(Spinning::declaration(100));
  on_cpu<Spinning>("reference", [](const Spinning& a) { std::ranges::copy(a.x, a.y.begin()); });
  on_cpu<Spinning>("pool", [](const Spinning& a) {
    static const std::jthread worker([](const std::stop_token& stop) {
      while (!stop.stop_requested()) std::this_thread::yield();
    });
    std::ranges::copy(a.x, a.y.begin());
  });
});

}  // namespace
}  // namespace traps
