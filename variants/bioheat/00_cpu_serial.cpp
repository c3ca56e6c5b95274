// One core updates a voxel at a time, looking up each face in the table of pairs.
#include "variants/bioheat/parts/cpu_run.hpp"
#include "variants/bioheat/parts/model.hpp"

namespace bioheat {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return run_on_cpu(shapes, setup, false, [model = Model(shapes)](const CpuStep& step) {
    return step_serially(step, model.tables());
  });
}

const AddVariant variant({.name = "cpu_serial",
                          .change = "one core, one voxel at a time",
                          .place = ladder::Place::cpu},
                         prepare);

}  // namespace
}  // namespace bioheat
