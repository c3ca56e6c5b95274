// tile_copies lays its 64 × 32 tiles across x and y, whatever the body: where one of those is short
// or just over a whole number of tiles, much of each tile is idle. Here the axes are first permuted
// so that the body fills them, if that saves more than the transposition costs. Watch: instructions
// executed.
#include "variants/bioheat/parts/estimates.hpp"
#include "variants/bioheat/parts/hottest.cuh"
#include "variants/bioheat/parts/sources.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

/// In a transposing copy a thread takes a quad. A warp has four quads in each of eight rows that
/// the caller has side by side, so it uses whole sectors of both volumes.
class Transposition {
 public:
  explicit Transposition(const Layout& layout)
      : along_y_(layout.strides[1] == 1 && layout.grid.ny > 1),
        length_(along_y_ ? layout.grid.ny : layout.grid.nz),
        groups_(ladder::ceil_div(layout.grid.pitch, kGroup * kQuad)),
        count_(layout.grid.rows() * groups_ * kGroup) {}

  __host__ __device__ std::int64_t count() const { return count_; }

  /// The first voxel of a quad, which may lie past the end of its row.
  __device__ int3 quad(std::int64_t index) const {
    const std::int64_t group = index / kGroup, strip = group / length_;
    const int x = (strip % groups_ * kGroup + index % kGroup) * kQuad;
    const int along = group % length_, across = strip / groups_;
    return along_y_ ? make_int3(x, along, across) : make_int3(x, across, along);
  }

 private:
  static constexpr int kGroup = 4;

  /// The caller's rows run along the layout's y, or else along its z.
  bool along_y_;
  int length_;
  int groups_;
  std::int64_t count_;
};

__global__ void transpose_in(Args args, Layout layout, Step step, Transposition transposition) {
  const Grid& grid = layout.grid;
  float hottest = -INFINITY;
  for (std::int64_t i = thread_index(); i < transposition.count(); i += gridDim.x * kFlatBlock) {
    const auto [x, y, z] = transposition.quad(i);
    if (x >= grid.pitch) continue;
    Quad<float> start, heat;
    for (int e = 0; e < kQuad; ++e) {
      const auto from = layout.given(min(x + e, grid.nx - 1), y, z);
      start[e] = args.start[from];
      heat[e] = args.source[from] - args.sink[from];
    }
    store_quad(step.now + grid.at(x, y, z), start);
    store_quad(step.heat + grid.at(x, y, z), heat);
    hottest = fmaxf(hottest, highest(start));
  }
  report_hottest(step, hottest);
}

__global__ void transpose_out(Args args, Layout layout, Step step, Transposition transposition) {
  const Grid& grid = layout.grid;
  if (thread_index() >= transposition.count()) return;
  const auto [x, y, z] = transposition.quad(thread_index());
  if (x >= grid.pitch) return;
  const Quad<float> quad =
      load_quad(step.base + grid.at(x, y, z)) + load_quad(step.now + grid.at(x, y, z));
  for (int e = 0; e < kQuad && x + e < grid.nx; ++e) {
    args.temperature[layout.given(x + e, y, z)] = quad[e];
  }
}

void import_transposed(const Args& args, const Layout& layout, const Step& step, Stream stream) {
  const Transposition transposition(layout);
  const unsigned blocks =
      std::min(ladder::blocks_for(transposition.count(), kFlatBlock), kMostReportingBlocks);
  transpose_in<<<blocks, kFlatBlock, 0, stream>>>(args, layout, step, transposition);
}

void export_transposed(const Args& args, const Layout& layout, const Step& step, Stream stream) {
  const Transposition transposition(layout);
  const unsigned blocks = ladder::blocks_for(transposition.count(), kFlatBlock);
  transpose_out<<<blocks, kFlatBlock, 0, stream>>>(args, layout, step, transposition);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const AxisOrder order = quickest_order(shapes, setup.card);
  return tile_copies(shapes, setup,
                     {.trim = without_fixed_ends, .orientation = turned(shapes.grid, order)});
}

const AddVariant variant({.name = "turned_axes",
                          .parent = "tile_copies",
                          .change = "the axes permuted to fill the tiles",
                          .contender = true,
                          .sources = with_fused_passes({"13_skip_fixed.cu", "14_tile_copies.cu"})},
                         prepare);

}  // namespace

Orientation turned(const Grid& given, const AxisOrder& order) {
  if (Layout::packed(given, order).keeps_rows()) return {order};
  return {order, import_transposed, export_transposed};
}

std::vector<AxisOrder> usable_orders(const Grid& given) {
  std::vector<AxisOrder> orders(kAxisOrders.begin(), kAxisOrders.end());
  std::erase_if(orders, [&](const AxisOrder& order) {
    const Grid grid = Layout::padded(given, order).grid;
    return order != kAsGiven && std::int64_t{grid.nx} * grid.ny > kMaxPlaneSize;
  });
  return orders;
}

AxisOrder quickest_order(const Args& shapes, const ladder::Card& card) {
  std::multimap<double, AxisOrder> ranked;
  for (const AxisOrder& order : usable_orders(shapes.grid)) {
    const Layout layout = Layout::padded(shapes.grid, order);
    ranked.emplace(estimate_fused(shapes, layout, trimmed_planes(shapes, layout, card), card),
                   order);
  }
  return ranked.begin()->second;
}

}  // namespace bioheat
