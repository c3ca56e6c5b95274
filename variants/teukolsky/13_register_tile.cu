// `separable` reads 16 bytes of F for each 16 that it writes. F does not depend on time, so a
// thread keeps a few angles of it in registers and writes several steps. Watch: the sectors loaded
// (l1tex__t_sectors_pipe_lsu_mem_global_op_ld).
#include "variants/teukolsky/parts/tiles.hpp"
#include "variants/teukolsky/parts/top_variants.hpp"

namespace teukolsky {
namespace {

constexpr int kAngles = 4;
constexpr int kMaxTileSteps = 16;
static_assert(kMaxTileSteps * kAngles <= kTileRadii, "a thread computes at most one row's terms");

__global__ void __launch_bounds__(kTileRadii)
    write_several_steps(Args args, Tables tables, Tiling<kAngles> tiling) {
  __shared__ RowTerms<double> terms[kMaxTileSteps][kAngles];
  __shared__ double rp[kMaxTileSteps];
  const Tile<kAngles> tile(args, tiling, blockIdx.x, threadIdx.x);
  const int thread = threadIdx.x;
  if (const int s = thread / kAngles, j = thread % kAngles; s < tile.steps && j < tile.angles) {
    const Step<double>& step = tables.steps[tile.first_step + s];
    terms[s][j] = row_terms(args.constants, step, args.th[tile.first_angle + j]);
    if (j == 0) rp[s] = step.rp;
  }
  __syncthreads();

  if (tile.radius >= args.nr) return;
  const double r = args.r[args.first_radius() + tile.radius];
  // The loops over angles have a constant length, so they unroll and F stays in registers.
  Value field[kAngles];
  tile.load_field(args, tables, field);

  Value* out = args.row(tile.first_step, tile.first_angle) + tile.radius;
  for (int s = 0; s < tile.steps; ++s, out += args.points_per_step()) {
    const Gaussian<double> g = gaussian(r - rp[s], tiling.over_wr);
    for (int j = 0; j < kAngles; ++j) {
      if (j < tile.angles) out[j * args.nr] = field[j] * terms[s][j].sum(g);
    }
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return register_tile(shapes, static_cast<int>(setup.knobs.integer("tile_steps")));
}

const AddVariant variant({.name = "register_tile",
                          .parent = "separable",
                          .change = "F stays in registers for several steps",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .knobs = {{.name = "tile_steps",
                                     .value = kStepsPerTile,
                                     .help = "the time steps that a block writes",
                                     .minimum = 1,
                                     .maximum = kMaxTileSteps}},
                          .sources = {"12_separable.cu", "parts/factors.hpp", "parts/tiles.hpp"}},
                         prepare);

}  // namespace

Launcher register_tile(const Args& shapes, int steps_per_tile) {
  const Tiling<kAngles> tiling(shapes, steps_per_tile);
  const unsigned blocks = ladder::blocks_for(tiling.count, 1);
  return with_tables(shapes, [=](const Args& args, const Tables& tables, Stream stream) {
    write_several_steps<<<blocks, kTileRadii, 0, stream>>>(args, tables, tiling);
  });
}

ladder::StreamingWork register_tile_work(const Args& shapes) {
  return source_work(shapes, shapes.steps + shapes.points_per_step(),
                     Tiling<kAngles>(shapes, kStepsPerTile).count,
                     std::min<std::int64_t>(kAngles, shapes.nth) *
                         std::min<std::int64_t>(kStepsPerTile, shapes.steps));
}

}  // namespace teukolsky
