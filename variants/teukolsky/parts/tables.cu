#include "variants/teukolsky/parts/device.cuh"
#include "variants/teukolsky/parts/tiles.cuh"

namespace teukolsky {
namespace {

/// Small blocks spread the few threads over many multiprocessors.
constexpr int kTableBlock = 64;

__global__ void fill_tables(Args args, Tables tables) {
  fill_table_entry(args, tables, thread_index());
}

}  // namespace

void enqueue_tables(const Args& args, const Tables& tables, Stream stream) {
  const unsigned blocks = ladder::blocks_for(args.steps + args.points_per_step(), kTableBlock);
  fill_tables<<<blocks, kTableBlock, 0, stream>>>(args, tables);
}

}  // namespace teukolsky
