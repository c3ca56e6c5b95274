// On a small body a step of fused_hottest is over before the host has launched the next. Here the
// steps are recorded once and replayed as a graph. Watch: wall time against device time on `small`.
#include <map>

#include "ladder/graph.cuh"
#include "variants/bioheat/parts/columns.cuh"
#include "variants/bioheat/parts/sources.hpp"

namespace bioheat {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const Tiling tiling = column_tiling(shapes.grid, setup.card);
  return [tiling, run = DeviceRun::padded(shapes, setup), body = DeviceBody(shapes),
          by_count = std::map<int, ladder::Graph>()](const Args& args, Stream stream) mutable {
    run.run(args, stream, [&](Step step, int count, Stream) {
      by_count[count].launch({step.now, step.next, step.hottest}, stream, [&](Stream recording) {
        for (int i = 0; i < count; ++i, step = step.following()) {
          step_and_report(step, body.get(), tiling, recording);
        }
      });
    });
  };
}

const AddVariant variant({.name = "graph",
                          .parent = "fused_hottest",
                          .change = "the steps replayed as a graph",
                          .techniques = {"host_loop"},
                          .contender = true,
                          .sources = with_device_run({"08_fused_hottest.cu", "parts/columns.cuh",
                                                      "parts/quads.cuh"})},
                         prepare);

}  // namespace
}  // namespace bioheat
