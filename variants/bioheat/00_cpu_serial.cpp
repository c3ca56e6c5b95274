// One core updates a voxel at a time, looking up each face in the table of pairs.
#include "variants/bioheat/parts/cpu_run.hpp"
#include "variants/bioheat/parts/model.hpp"

namespace bioheat {
namespace {

float step_serially(const CpuStep& step, const Tables& tables) {
  const Grid& grid = step.grid;
  float hottest = -INFINITY;
  for (int z = 0; z < grid.nz; ++z) {
    for (int y = 0; y < grid.ny; ++y) {
      for (int x = 0; x < grid.nx; ++x) {
        const std::int64_t i = grid.at(x, y, z);
        step.next[i] = advance(gather(step.now, grid, x, y, z), step.heat[i],
                               tables.look_up(gather(step.labels, grid, x, y, z)), tables.weights);
        hottest = std::max(hottest, step.next[i] + step.base[i]);
      }
    }
  }
  return hottest;
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return run_on_cpu(shapes, setup, false, [model = Model(shapes)](const CpuStep& step) {
    return step_serially(step, model.tables());
  });
}

const AddVariant variant({.name = "cpu_serial",
                          .change = "one core, one voxel at a time",
                          .place = ladder::Place::cpu,
                          .sources = {"parts/cpu_run.cpp", "parts/model.cpp", "parts/model.hpp",
                                      "parts/rebasing.hpp"}},
                         prepare);

}  // namespace
}  // namespace bioheat
