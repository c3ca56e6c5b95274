#include "check/fixture.hpp"

namespace ladder {

Fixture::Fixture(const Problem& problem, Instance instance, LazyGpu& gpu, std::size_t guard_bytes)
    : problem_(problem),
      gpu_(gpu),
      guard_bytes_(guard_bytes),
      draw_{{std::move(instance)}},
      host_outputs_(make_outputs(problem, draw_.instance)) {}

Arena& Fixture::arena_for(Place place) {
  std::optional<Arena>& arena = place == Place::gpu ? on_card_ : on_host_;
  if (arena) return *arena;
  if (place == Place::gpu && !problem_.compare) {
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
  if (!on_card_ || problem_.compare) return;
  for (const auto& [name, answer] : draw_.expected) {
    gpu_.get().copy(answers_on_card_.at(name).get(), answer.data(), answer.bytes());
  }
}

Runner Fixture::bind(const Prepared& prepared, std::string range) {
  const Place place = prepared.traits.place.value();
  Arena& arena = arena_for(place);
  return {.traits = prepared.traits,
          .launcher = prepared.bind(arena.call()),
          .arena = &arena,
          .gpu = place == Place::cpu ? nullptr : &gpu_.get(),
          .range = std::move(range)};
}

void Fixture::set_answers(Draw draw) {
  draw_ = std::move(draw);
  verdicts_.clear();
  upload_answers();
}

void Fixture::load(Draw draw) {
  set_answers(std::move(draw));
  ++loads_;
  if (on_host_) on_host_->load(draw_.instance, loads_);
  if (on_card_) on_card_->load(draw_.instance, loads_);
}

const Accuracy& Fixture::remembered(std::uint64_t digest, FunctionRef<Accuracy()> judge_afresh,
                                    Aside aside) {
  if (!verdicts_.contains(digest)) aside([&] { verdicts_.emplace(digest, judge_afresh()); });
  return verdicts_.at(digest);
}

Accuracy Fixture::judge_on_card(const Arena& arena) {
  const auto deviation = [&](const std::string& name) {
    const Call::Slot& output = arena.call().outputs.at(name);
    return gpu_.get().deviation({output.type, output.size, output.data,
                                 answers_on_card_.at(name).get(), draw_.bounds.at(name)});
  };
  return judge_elements(draw_, deviation, [&](const std::string& name) {
    arena.read_outputs(host_outputs_);
    return host_outputs_.at(name);
  });
}

const Accuracy& Fixture::judge(const Runner& runner, Aside aside) {
  const auto afresh = [&] {
    if (runner.arrays_on_card() && !problem_.compare) return judge_on_card(*runner.arena);
    runner.arena->read_outputs(host_outputs_);
    return ladder::judge(problem_, draw_, host_outputs_);
  };
  return remembered(runner.arena->digest_outputs(), afresh, aside);
}

const Accuracy& Fixture::judge_host_outputs(Aside aside) {
  std::uint64_t digest = 0;
  for (const auto& [name, array] : host_outputs_) {
    digest = scramble(digest) + host_memory().digest(array.data(), array.bytes());
  }
  return remembered(
      digest, [&] { return ladder::judge(problem_, draw_, host_outputs_); }, aside);
}

}  // namespace ladder
