// `kernel_loop` pays at every point for a logarithm, sines and exponentials that depend on only one
// or two of step, angle and radius. A first kernel tabulates the coefficients and F; the second
// shares each Gaussian along a row or column of a tile. Watch: dram__bytes_write.sum.per_second.
#include "variants/teukolsky/parts/device.cuh"
#include "variants/teukolsky/parts/factors.hpp"
#include "variants/teukolsky/parts/tiles.hpp"
#include "variants/teukolsky/parts/top_variants.hpp"

namespace teukolsky {
namespace {

constexpr int kAngles = 8;
/// Small blocks spread the few threads over many multiprocessors.
constexpr int kTableBlock = 64;

/// A thread for each step, and then one for each point. The steps come first as they take longest.
__global__ void fill_tables(Args args, Tables tables) {
  const std::int64_t entry = thread_index(), point = entry - args.steps;
  if (point < 0) {
    tables.steps[entry] = make_step(args.constants, args.orbit[entry]);
  } else if (point < args.points_per_step()) {
    const std::int64_t i = args.first_radius() + point % args.nr;
    const double ac = args.constants.a * std::cos(args.th[point / args.nr]);
    tables.field[point] = field_factor(args.constants, tables.radial[i], args.r[i], ac);
  }
}

/// A block writes kAngles rows of one step. It shares each row's Gaussian in the angle, and a
/// thread uses its own Gaussian in the radius for all the rows.
__global__ void __launch_bounds__(kTileRadii)
    write_one_step(Args args, Tables tables, Tiling<kAngles> tiling) {
  __shared__ RowTerms<double> terms[kAngles];
  __shared__ double rp;
  const Tile<kAngles> tile(args, tiling, blockIdx.x, threadIdx.x);
  if (const int j = threadIdx.x; j < tile.angles) {
    const Step<double>& step = tables.steps[tile.first_step];
    terms[j] = row_terms(args.constants, step, args.th[tile.first_angle + j]);
    if (j == 0) rp = step.rp;
  }
  __syncthreads();

  if (tile.radius >= args.nr) return;
  const double r = args.r[args.first_radius() + tile.radius];
  // All loads come before the first store, so that their latencies overlap.
  Value field[kAngles];
  tile.load_field(args, tables, field);

  Value* out = args.row(tile.first_step, tile.first_angle) + tile.radius;
  const Gaussian<double> g = gaussian(r - rp, tiling.over_wr);
  for (int j = 0; j < kAngles; ++j, out += args.nr) {
    if (j < tile.angles) *out = field[j] * terms[j].sum(g);
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup&) { return separable(shapes); }

const AddVariant variant({.name = "separable",
                          .parent = "kernel_loop",
                          .change = "tables of the coefficients and F; shared Gaussians",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .sources = {"parts/factors.hpp", "parts/tiles.hpp"}},
                         prepare);

}  // namespace

Launcher with_tables(const Args& shapes, LaunchTiles launch_tiles) {
  return [launch_tiles = std::move(launch_tiles),
          radial = ladder::DeviceBuffer<Value>(radial_table(shapes)),
          steps = ladder::DeviceBuffer<Step<double>>(shapes.steps),
          field = ladder::DeviceBuffer<Value>(shapes.points_per_step())](const Args& args,
                                                                         Stream stream) {
    const Tables tables{radial.data(), steps.data(), field.data()};
    const unsigned blocks = ladder::blocks_for(args.steps + args.points_per_step(), kTableBlock);
    fill_tables<<<blocks, kTableBlock, 0, stream>>>(args, tables);
    launch_tiles(args, tables, stream);
  };
}

Launcher separable(const Args& shapes) {
  const Tiling<kAngles> tiling(shapes, 1);
  const unsigned blocks = ladder::blocks_for(tiling.count, 1);
  return with_tables(shapes, [=](const Args& args, const Tables& tables, Stream stream) {
    write_one_step<<<blocks, kTileRadii, 0, stream>>>(args, tables, tiling);
  });
}

ladder::StreamingWork separable_work(const Args& shapes) {
  return source_work(shapes, shapes.steps + shapes.points_per_step(),
                     Tiling<kAngles>(shapes, 1).count, std::min<std::int64_t>(kAngles, shapes.nth));
}

}  // namespace teukolsky
