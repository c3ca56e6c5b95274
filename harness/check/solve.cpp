#include "check/solve.hpp"

#include "check/arena.hpp"
#include "check/compare.hpp"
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
  if (find() == nullptr) throw Unsupported(kNoGpu + why_not_);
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
                  LazyGpu& gpu) {
  const Problem& problem = find_problem(variant.problem);
  const Prepared prepared = prepare_variant(variant, instance, setup, gpu);
  // The card is usually the first to run out of memory, and should be the one that says so.
  std::optional<Arena> arena;
  if (prepared.traits.place == Place::gpu) arena.emplace(gpu.get(), problem, instance, 0);
  Arrays outputs = make_outputs(problem, instance);
  if (prepared.traits.place == Place::cpu) {
    prepared.bind(host_call(problem, instance, outputs))(nullptr);
    return outputs;
  }
  if (arena) {
    arena->load(instance, kNanPoison);
    arena->reset_outputs();
  }
  prepared.bind(arena ? arena->call() : host_call(problem, instance, outputs))(gpu.get().stream());
  gpu.get().synchronize();
  if (arena) arena->read_outputs(outputs);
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
  Instance copy = instance;  // Trusted with the answer, not with the other variants' inputs.
  for (auto& [name, array] : copy.inputs) array = array.clone();
  return solve_with(trusted, copy, {.knobs = with_settings(trusted.info.knobs, {})}, gpu);
}

}  // namespace ladder
