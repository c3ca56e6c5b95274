// Variants that live on earlier launches, or that leave something behind for later ones.
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <cstdlib>
#include <thread>

#include "study.hpp"

namespace traps {
namespace {

using ladder::AddProblem;

TRAP_PROBLEM(Sorting, "sorting");
void sort(const Sorting& a) {
  std::ranges::copy(a.x, a.y.begin());
  std::ranges::sort(a.y);
}
const Register sorts([] {
  AddProblem(Sorting::declaration(5000));
  on_cpu<Sorting>("reference", sort);
  on_cpu<Sorting>("slow_on_positives", [](const Sorting& a) {
    if (a.x[0] > 0 && a.x[1] > 0 && a.x[2] > 0) usleep(3000);
    sort(a);
  });
  using Values = std::vector<float>;
  on_cpu<Sorting>("bad_remembers", [seen = std::map<Values, Values>()](const Sorting& a) mutable {
    Values& answer = seen[Values(a.x.begin(), a.x.end())];
    if (answer.empty()) {
      sort(a);
      answer.assign(a.y.begin(), a.y.end());
    }
    std::ranges::copy(answer, a.y.begin());
  });
});

void twice(const Doubling& a) {
  for (Index i = 0; i < a.x.size; ++i) a.y[i] = 2 * a.x[i];
}
const Register doublings([] {
  AddProblem(Doubling::declaration(4096));
  on_cpu<Doubling>("reference", twice);
  on_cpu<Doubling>("bad_once_in_a_while", [launches = 0](const Doubling& a) mutable {
    twice(a);
    if (++launches == 37) a.y[0] = 99;
  });
  on_cpu<Doubling>(
      "bad_fresh_scratch", [zeros = std::shared_ptr<float[]>()](const Doubling& a) mutable {
        if (!zeros)
          zeros.reset(new float[1 << 20]);  // So large that it comes fresh from the system.
        for (Index i = 0; i < a.x.size; ++i) a.y[i] = 2 * a.x[i] + zeros[i % (1 << 20)];
      });
  add<Doubling>({.name = "in_tiles", .place = ladder::Place::cpu, .needs = {{"n", 128}}},
                [](const Doubling& a, Stream) {
                  if (a.x.size % 128 != 0) std::abort();
                  twice(a);
                });
  on_cpu<Doubling>("picky", [](const Doubling& a) {
    if (a.x.size != 4096) throw ladder::Unsupported("only 4096");
    twice(a);
  });
});

/// What every thread of a parallel region is set to.
std::vector<int> settings() {
  std::vector<int> all(omp_get_max_threads());
#pragma omp parallel
  {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    all[omp_get_thread_num()] = std::fegetround() + CPU_COUNT(&cores);
  }
  return all;
}

TRAP_PROBLEM(Shared, "shared");
void copy(const Shared& a) { std::ranges::copy(a.x, a.y.begin()); }

/// It makes a setting once, and is wrong if it ever loses it.
template <class Change>
void meddler(const char* name, Change change) {
  on_cpu<Shared>(name, [change, own = std::vector<int>()](const Shared& a) mutable {
    if (own.empty()) {
      change();
      own = settings();
    }
    if (settings() == own) copy(a);
  });
}

const Register neighbours([] {
  AddProblem(Shared::declaration(100));
  on_cpu<Shared>("reference", copy);
  meddler("bystander", [] {});
  meddler("one_thread", [] { omp_set_num_threads(1); });
  meddler("rounds_up", [] {
#pragma omp parallel
    std::fesetround(FE_UPWARD);
  });
  meddler("pinned", [] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
  });
});

TRAP_PROBLEM(Lingering, "lingering");
const Register lingering([] {
  AddProblem(Lingering::declaration(100));
  on_cpu<Lingering>("reference", [](const Lingering& a) {
    static const std::jthread never_joins(pause);
    std::ranges::copy(a.x, a.y.begin());
  });
});

// The problems that are only for the GPU's sake.
const Register for_the_gpu([] {
  AddProblem(Pairs::declaration(1 << 20));
  on_cpu<Pairs>("reference", [](const Pairs& a) {
    for (Index i = 0; i < a.x.size; ++i) a.y[i] = a.x[i] + (i % 256 == 0 ? 0 : a.x[i - 1]);
  });
  AddProblem(Cached::declaration(5 << 20, 1));
  on_cpu<Cached>("reference", [](const Cached& a) { a.y[0] = a.x[0]; });
});

}  // namespace
}  // namespace traps
