#include "check/solve.hpp"

#include "check/runner.hpp"
#include "compile/compilation.hpp"
#include "core/costs.hpp"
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
                         LazyGpu& gpu, const Call* arrays) {
  const bool needs_gpu = variant.info.place != Place::cpu;
  if (needs_gpu) {
    setup.card = gpu.get().card();
    setup.stream = gpu.get().stream();
  }
  if (!needs_gpu && variant.estimates) setup.card.costs = refitted_costs("");
  if (variant.info.constraint && !variant.info.constraint(instance.parameters.with(setup.knobs))) {
    throw Unsupported("its constraint rules out these knobs on this shape");
  }
  load_kernels(variant, setup);
  Prepared prepared = variant.prepare(
      arrays ? *arrays : shapes_call(problem_of(variant, instance.parameters), instance), setup);
  if (needs_gpu) gpu.get().synchronize();
  prepared.traits.place = prepared.traits.place.value_or(variant.info.place);
  return prepared;
}

Arrays solve_with(const Variant& variant, const Instance& instance, const Setup& setup,
                  LazyGpu& gpu, std::size_t guard_bytes) {
  const Problem& problem = problem_of(variant, instance.parameters);
  std::optional<Arena> arena;
  const auto make_arena = [&](Place place) {
    arena.emplace(place == Place::gpu ? gpu.get() : host_memory(), problem, instance, guard_bytes);
    arena->load(instance);
    arena->reset_outputs(kPoisons.front());
  };
  if (variant.info.plans_on_arrays) make_arena(variant.info.place);
  const Prepared prepared =
      prepare_variant(variant, instance, setup, gpu, arena ? &arena->call() : nullptr);
  const Place place = prepared.traits.place.value();
  Gpu* const card = place == Place::cpu ? nullptr : &gpu.get();
  // The card is usually the first to run out of memory, and should be the one that says so.
  if (!arena && (place == Place::gpu || guard_bytes > 0)) make_arena(place);
  Arrays outputs = make_outputs(problem, instance);
  if (arena && variant.info.plans_on_arrays) arena->reset_outputs(kPoisons.front());
  const Call call = arena ? arena->call() : host_call(problem, instance, outputs);
  const Runner runner{prepared, prepared.bind(call), arena ? &*arena : nullptr, card};
  runner.before_launch();
  runner.launch();
  runner.wait();
  runner.after_launch();
  if (!arena) return outputs;
  if (const auto damage = guard_bytes > 0 ? arena->find_damage() : std::nullopt) {
    throw Trespass(*damage);
  }
  arena->read_outputs(outputs);
  return outputs;
}

}  // namespace ladder
