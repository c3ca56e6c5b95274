#include "check/fixture.hpp"

#include "check/canonical.hpp"

namespace ladder {

Fixture::Fixture(const Problem& problem, Instance instance, LazyGpu& gpu, std::size_t guard_bytes)
    : problem_(problem),
      gpu_(gpu),
      guard_bytes_(guard_bytes),
      draw_{{std::move(instance)}},
      host_outputs_(make_outputs(problem, draw_.instance)) {}

bool Fixture::can_judge_on_card() const { return !problem_.compare && !has_free_form(problem_); }

Arena& Fixture::arena_for(Place place) {
  std::optional<Arena>& arena = place == Place::gpu ? on_card_ : on_host_;
  if (arena) return *arena;
  if (place == Place::gpu && can_judge_on_card()) {
    for (const auto& [name, output] : host_outputs_) {
      answers_on_card_[name] = gpu_.get().allocate(output.bytes());
    }
  }
  arena.emplace(place == Place::gpu ? gpu_.get() : host_memory(), problem_, draw_.instance,
                guard_bytes_);
  arena->load(draw_.instance, loads_);
  if (place == Place::gpu) upload_answers();
  return *arena;
}

void Fixture::upload_answers() {
  if (!on_card_ || !can_judge_on_card()) return;
  for (const auto& [name, answer] : draw_.expected) {
    gpu_.get().upload(answers_on_card_.at(name).get(), answer.data(), answer.bytes());
  }
}

Runner Fixture::bind(const Prepared& prepared, std::string range, Precision precision) {
  const Place place = prepared.traits.place.value();
  Arena& arena = arena_for(place);
  return {.prepared = prepared,
          .launcher = prepared.bind(arena.call()),
          .arena = &arena,
          .gpu = place == Place::cpu ? nullptr : &gpu_.get(),
          .range = std::move(range),
          .precision = precision};
}

void Fixture::set_answers(Draw draw) {
  draw_ = std::move(draw);
  verdicts_.clear();
  jitters_.clear();
  upload_answers();
}

void Fixture::load(Draw draw) {
  set_answers(std::move(draw));
  ++loads_;
  if (on_host_) on_host_->load(draw_.instance, loads_);
  if (on_card_) on_card_->load(draw_.instance, loads_);
}

const Accuracy& Fixture::remembered(std::uint64_t digest, Precision precision,
                                    FunctionRef<Accuracy()> judge_afresh, Aside aside) {
  const std::pair key(digest, precision);
  if (!verdicts_.contains(key)) aside([&] { verdicts_.emplace(key, judge_afresh()); });
  return verdicts_.at(key);
}

Accuracy Fixture::judge_on_card(const Runner& runner) {
  const auto deviation = [&](const std::string& name, ArrayPair pair) {
    pair.output = static_cast<const std::byte*>(runner.arena->call().outputs.at(name).data);
    pair.answer = answers_on_card_.at(name).get();
    return gpu_.get().deviation(pair);
  };
  return judge_elements(problem_, draw_, runner.precision, deviation, [&](const std::string& name) {
    runner.arena->read_outputs(host_outputs_);
    return host_outputs_.at(name);
  });
}

const Accuracy& Fixture::judge(const Runner& runner, Aside aside) {
  if (has_free_form(problem_)) {
    runner.arena->read_outputs(host_outputs_);
    return judge_host_outputs(runner, aside);
  }
  const auto on_host = [&] {
    runner.arena->read_outputs(host_outputs_);
    return ladder::judge(problem_, draw_, host_outputs_, runner.precision);
  };
  const auto afresh = [&] {
    if (!runner.arrays_on_card()) return on_host();
    if (can_judge_on_card()) return judge_on_card(runner);
    return jitters_[&runner].verdict(gpu_.get(), *runner.arena, draw_, on_host);
  };
  return remembered(runner.arena->digest_outputs(), runner.precision, afresh, aside);
}

const Accuracy& Fixture::judge_host_outputs(const Runner& runner, Aside aside) {
  const auto afresh = [&] {
    return ladder::judge(problem_, draw_, host_outputs_, runner.precision);
  };
  return remembered(canonical_digest(problem_, host_outputs_), runner.precision, afresh, aside);
}

}  // namespace ladder
