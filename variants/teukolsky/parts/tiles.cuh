// The two launches of the separable form.
#pragma once

#include "variants/teukolsky/parts/tiles.hpp"

namespace teukolsky {

void enqueue_tables(const Args& args, const Tables& tables, Stream stream);

template <int kAngles>
__global__ void __launch_bounds__(kTileRadii)
    write_tiles(Args args, Tables tables, Tiling<kAngles> tiling) {
  __shared__ StagedRows<kAngles> staged;
  const TileThread<kAngles> thread(args, tiling, blockIdx.x, threadIdx.x);
  thread.stage(args, tables, staged);
  __syncthreads();
  thread.write(args, tables, staged);
}

template <int kAngles>
Launcher tables_then_tiles(const Args& shapes, int steps_per_tile) {
  const Tiling<kAngles> tiling(shapes, steps_per_tile);
  return [tiling, blocks = ladder::blocks_for(tiling.count, 1),
          radial = ladder::DeviceBuffer<Value>(radial_table(shapes)),
          steps = ladder::DeviceBuffer<Step<double>>(shapes.steps),
          field = ladder::DeviceBuffer<Value>(shapes.points_per_step())](const Args& args,
                                                                         Stream stream) {
    const Tables tables{radial.data(), steps.data(), field.data()};
    enqueue_tables(args, tables, stream);
    write_tiles<kAngles><<<blocks, kTileRadii, 0, stream>>>(args, tables, tiling);
  };
}

}  // namespace teukolsky
