#include "check/stage.hpp"

#include "check/compare.hpp"
#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

void require_no_damage(const Runner& runner) {
  if (const auto damage = runner.arena->find_damage()) throw Trespass(*damage);
}

}  // namespace

Stage::Stage(const Problem& problem, Instance instance, LazyGpu& gpu, std::size_t guard_bytes)
    : problem_(problem),
      instance_(std::move(instance)),
      gpu_(gpu),
      guard_bytes_(guard_bytes),
      outputs_(make_outputs(problem, instance_)) {}

Arena& Stage::arena_for(Place place) {
  std::optional<Arena>& arena = place == Place::gpu ? on_device_ : on_host_;
  if (!arena) {
    arena.emplace(place == Place::gpu ? gpu_.get() : host_memory(), problem_, instance_,
                  guard_bytes_);
    arena->load(instance_, poison_);
  }
  return *arena;
}

Runner Stage::bind(const Prepared& prepared, std::string range) {
  const Place place = prepared.traits.place.value();
  Arena& arena = arena_for(place);
  return {.traits = prepared.traits,
          .launcher = prepared.bind(arena.call()),
          .arena = &arena,
          .gpu = place == Place::cpu ? nullptr : &gpu_.get(),
          .range = std::move(range)};
}

void Stage::require_answers() {
  if (!answers_) answers_ = compute_answers(problem_, instance_, gpu_);
}

void Stage::perturb() {
  instance_ = perturbed(problem_, instance_);
  poison_ = kHugePoison;
  answers_.reset();
  verdicts_.clear();
  if (on_host_) on_host_->load(instance_, poison_);
  if (on_device_) on_device_->load(instance_, poison_);
}

double Stage::launch_for_check(const Runner& runner) {
  runner.arena->reset_outputs();
  // Behind a stall, a variant that only claims to have waited has written nothing yet.
  const bool claims_to_wait = runner.gpu != nullptr && runner.traits.returns_when_done;
  if (claims_to_wait) runner.gpu->enqueue_stall();
  const Stopwatch stopwatch;
  {
    const Range range(runner.range.c_str());
    runner.launch();
    if (!claims_to_wait) runner.wait();
  }
  const double microseconds = stopwatch.microseconds();
  runner.arena->read_outputs(outputs_);
  runner.wait();
  return microseconds;
}

Comparison Stage::judge_outputs(std::uint64_t digest) {
  require_answers();
  if (!verdicts_.contains(digest)) {
    verdicts_[digest] = compare_outputs(problem_, instance_, outputs_, *answers_);
  }
  return verdicts_[digest];
}

Comparison Stage::judge_check(const Runner& runner) {
  require_no_damage(runner);
  std::uint64_t digest = 0;
  for (const auto& [name, array] : outputs_) {
    digest = scramble(digest) + host_memory().digest(array.data(), array.bytes());
  }
  return judge_outputs(digest);
}

std::optional<Comparison> Stage::judge_timed(const Runner& runner, bool thorough) {
  require_no_damage(runner);
  const std::uint64_t digest = runner.arena->digest_outputs();
  if (!verdicts_.contains(digest)) {
    if (!thorough) return {};
    runner.arena->read_outputs(outputs_);
  }
  return judge_outputs(digest);
}

}  // namespace ladder
