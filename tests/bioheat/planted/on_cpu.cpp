#include "forum_faults.hpp"
#include "variants/bioheat/parts/cpu_run.hpp"
#include "variants/bioheat/parts/model.hpp"

namespace bioheat {
namespace {

template <Fault fault>
float step_with(const CpuStep& step, const Model& model) {
  float hottest = -INFINITY;
  for (int i = 0; i < step.grid.size(); ++i) {
    hottest = std::max(hottest, faulty_update<fault>(step, step.labels, model.tables(), i));
  }
  return hottest;
}

template <Fault fault>
Launcher as_on_the_forum(const Args& shapes, const ladder::Setup& setup) {
  return run_on_cpu(shapes, setup, false, [model = Model(shapes)](const CpuStep& step) {
    return step_with<fault>(step, model);
  });
}

Launcher one_step_short(const Args& shapes, const ladder::Setup& setup) {
  const Launcher right = as_on_the_forum<Fault::kNone>(shapes, setup);
  return [right](Args args, Stream stream) {
    --args.steps;
    right(args, stream);
  };
}

/// What a fused kernel would give if it looked for `hottest` only where it stores.
template <int kDepth>
Launcher hottest_between_passes(const Args& shapes, const ladder::Setup& setup) {
  const auto done = std::make_shared<std::int64_t>();
  return run_on_cpu(shapes, setup, false, [=, model = Model(shapes)](const CpuStep& step) {
    const float hottest = step_with<Fault::kNone>(step, model);
    *done = (*done + 1) % shapes.steps;
    return *done % kDepth == 0 ? hottest : -INFINITY;
  });
}

AddVariant plant(const char* name, AddVariant::Prepare prepare) {
  return {{.name = name, .place = ladder::Place::cpu}, prepare};
}

const AddVariant faults[] = {plant("bad_in_place", as_on_the_forum<Fault::kInPlace>),
                             plant("bad_no_face_guard", as_on_the_forum<Fault::kNoFaceGuard>),
                             plant("one_step_short", one_step_short),
                             plant("hottest_every_2", hottest_between_passes<2>),
                             plant("hottest_every_3", hottest_between_passes<3>)};

}  // namespace
}  // namespace bioheat
