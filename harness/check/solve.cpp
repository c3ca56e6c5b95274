#include "check/solve.hpp"

#include "check/arena.hpp"
#include "check/draw.hpp"
#include "core/registry.hpp"

namespace ladder {

Gpu* LazyGpu::find() {
  if (!gpu_ && why_not_.empty()) {
    try {
      gpu_ = open_gpu();
    } catch (const Unsupported& reason) {
      why_not_ = reason.what();
    }
  }
  return gpu_.get();
}

Gpu& LazyGpu::get() {
  if (find() == nullptr) throw NoGpu("no GPU: " + why_not_);
  return *gpu_;
}

Prepared prepare_variant(const Variant& variant, const Instance& instance, Setup setup,
                         LazyGpu& gpu) {
  const bool needs_gpu = variant.info.place != Place::cpu;
  if (needs_gpu) setup.card = gpu.get().card();
  Prepared prepared = variant.prepare(shapes_call(find_problem(variant.problem), instance), setup);
  if (needs_gpu) gpu.get().synchronize();
  prepared.traits.place = prepared.traits.place.value_or(variant.info.place);
  return prepared;
}

Arrays solve_with(const Variant& variant, const Instance& instance, const Setup& setup,
                  LazyGpu& gpu, std::size_t guard_bytes) {
  const Problem& problem = find_problem(variant.problem);
  const Prepared prepared = prepare_variant(variant, instance, setup, gpu);
  Gpu* const card = prepared.traits.place == Place::cpu ? nullptr : &gpu.get();
  const bool on_card = prepared.traits.place == Place::gpu;
  // The card is usually the first to run out of memory, and should be the one that says so.
  std::optional<Arena> arena;
  if (on_card || guard_bytes > 0) {
    arena.emplace(on_card ? *card : host_memory(), problem, instance, guard_bytes);
  }
  Arrays outputs = make_outputs(problem, instance);
  if (arena) {
    arena->load(instance);
    arena->reset_outputs(kPoisons.front());
  }
  const Call call = arena ? arena->call() : host_call(problem, instance, outputs);
  prepared.bind(call)(card != nullptr ? card->stream() : nullptr);
  if (card != nullptr) card->synchronize();
  if (!arena) return outputs;
  if (const auto damage = guard_bytes > 0 ? arena->find_damage() : std::nullopt) {
    throw Trespass(*damage);
  }
  arena->read_outputs(outputs);
  return outputs;
}

Arrays compute_answers(const Problem& problem, const Instance& instance, LazyGpu& gpu) {
  if (problem.oracle.solve && problem.oracle.applies(instance)) {
    Arrays answers = problem.oracle.solve(instance);
    Random random(instance.seed);
    const Comparison audit = problem.oracle.audit(instance, answers, random);
    if (audit.passed()) return answers;
    throw std::runtime_error("the oracle disagrees with the reference: " + describe_failure(audit));
  }
  if (problem.reference) return problem.reference(instance);
  const Variant& trusted = find_variant(problem, problem.trusted_variant);
  return solve_with(trusted, instance, {.knobs = with_settings(trusted.info.knobs, {})}, gpu,
                    kGuardBytes);
}

}  // namespace ladder
