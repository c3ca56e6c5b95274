// The Fortran routine of the forum's question, on top of a teukolsky plan. It runs on the CPU,
// which is done with 240 points before a launch would have started. It has no argument for a plan
// or a status, so both are kept here.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <vector>

#include "ladder/errors.hpp"
#include "status.hpp"

namespace ladder::library {
namespace {

constexpr int kRadii = 240;
/// The radii of a call that come before r[ip].
constexpr int kLead = 119;

struct Setting {
  ladder_teukolsky problem;
  std::vector<double> r;
};

struct Failure {
  ladder_status status = LADDER_OK;
  char message[512] = {};
};

std::mutex mutex;
/// Null before the first setup, and after one that failed.
std::shared_ptr<const Setting> setting;
/// Counts the setups, so that a call can see without the lock that its plan is current.
std::atomic<std::uint64_t> setups = 0;
Failure first_failure;

/// Each thread has its own, so that an OpenMP loop over angles can call csource_.
struct ThreadPlan {
  std::uint64_t setup = 0;
  std::shared_ptr<const Setting> setting;
  std::unique_ptr<ladder_plan, decltype(&ladder_destroy)> plan{nullptr, ladder_destroy};
};
thread_local ThreadPlan mine;

void require_ok(ladder_status status) {
  if (status == LADDER_BAD_INPUT) throw InputError(ladder_message());
  if (status != LADDER_OK) throw Unsupported(ladder_message());
}

ThreadPlan plan_for(std::shared_ptr<const Setting> wanted, std::uint64_t setup) {
  ladder_plan* plan = nullptr;
  require_ok(ladder_teukolsky_plan(&plan, LADDER_HOST_ON_CPU, &wanted->problem, wanted->r.data()));
  return {setup, std::move(wanted), {plan, ladder_destroy}};
}

const ThreadPlan& current_plan() {
  if (mine.plan && mine.setup == setups) return mine;
  std::unique_lock lock(mutex);
  std::shared_ptr<const Setting> latest = setting;
  const std::uint64_t setup = setups;
  lock.unlock();
  if (!latest) throw InputError("csource_setup has not been called, or has failed");
  return mine = plan_for(std::move(latest), setup);
}

void set_up(const ladder_teukolsky& problem, const double* r) {
  const std::scoped_lock lock(mutex);
  setting.reset();
  ++setups;
  if (problem.grid < kRadii) {
    throw InputError(fmt::format("the grid has {} radii; a call needs {}", problem.grid, kRadii));
  }
  auto wanted = std::make_shared<const Setting>(Setting{problem, {r, r + problem.grid}});
  mine = plan_for(wanted, setups);
  setting = std::move(wanted);
}

void evaluate(const ladder_particle& particle, double th, const double* r, int ip, double* tre,
              double* tim) {
  const ThreadPlan& current = current_plan();
  const std::vector<double>& grid = current.setting->r;
  const std::int64_t first = std::int64_t{ip} - kLead, last_first = std::ssize(grid) - kRadii;
  if (first < 0 || first > last_first) {
    throw InputError(fmt::format("ip is {}, but on a grid of {} radii it must be from {} to {}", ip,
                                 grid.size(), kLead, last_first + kLead));
  }
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the very same bits are meant
  if (std::memcmp(r + first, &grid[first], kRadii * sizeof(double)) != 0) {
    throw InputError(fmt::format("around ip = {}, r is not the grid that csource_setup had", ip));
  }
  alignas(16) double source[kRadii][2];
  require_ok(ladder_teukolsky_run(current.plan.get(), &particle, &th, first, source, nullptr));
  for (int k = 0; k < kRadii; ++k) {
    tre[k] = source[k][0];
    tim[k] = source[k][1];
  }
}

/// A program without the module has no other way to the message.
void print_message(const char* routine) {
  std::fprintf(stderr, "%s: %s\n", routine, ladder_message());
}

void record_failure(ladder_status status) {
  const std::scoped_lock lock(mutex);
  if (first_failure.status != LADDER_OK) return;
  first_failure.status = status;
  std::snprintf(first_failure.message, sizeof first_failure.message, "%s", ladder_message());
  print_message("csource");
}

}  // namespace
}  // namespace ladder::library

using namespace ladder::library;

void csource_setup_(const double* M, const double* a, const double* nmu, const int* mm,
                    const double* E, const double* lz, const double* wr, const double* wt,
                    const double* r, const int* n, int* status) {
  *status = guarded([&] { set_up({1, 1, kRadii, *n, *mm, *M, *a, *nmu, *E, *lz, *wr, *wt}, r); });
  if (*status != LADDER_OK) print_message("csource_setup");
}

void csource_(const double* th, const double* rp, const double* phip, const double* tp,
              const double* drdt, const double* d2rdt2, const double* d3rdt3, const double* dthdt,
              const double* d2thdt2, const double* d3thdt3, const double* dphidt,
              const double* d2phidt2, const double* r, double* tre, double* tim, const int* ip) {
  const ladder_particle particle{*rp,    *tp,      *phip,    *drdt,   *d2rdt2,  *d3rdt3,
                                 *dthdt, *d2thdt2, *d3thdt3, *dphidt, *d2phidt2};
  const ladder_status status = guarded([&] { evaluate(particle, *th, r, *ip, tre, tim); });
  if (status == LADDER_OK) return;
  std::fill_n(tre, kRadii, NAN);
  std::fill_n(tim, kRadii, NAN);
  record_failure(status);
}

void csource_status_(int* status) {
  const std::scoped_lock lock(mutex);
  *status = first_failure.status;
  if (*status != LADDER_OK) set_message(first_failure.message);
  first_failure.status = LADDER_OK;
}
