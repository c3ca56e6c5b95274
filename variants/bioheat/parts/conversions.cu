#include "variants/bioheat/parts/conversions.cuh"

namespace bioheat {
namespace {

// Where the layout keeps the caller's rows, a thread takes a voxel in each of four planes.

constexpr int3 kBox = {64, 4, 4};
constexpr dim3 kBlock(kBox.x, kBox.y);

__global__ void import_rows(Args args, Layout layout, Step step, Tiling tiling) {
  const Grid& grid = layout.grid;
  float hottest = -INFINITY;
  for (unsigned box = blockIdx.x; box < tiling.count; box += gridDim.x) {
    const auto [x, y, first] = tiling.voxel(box);
    if (x >= grid.pitch || y >= grid.ny) continue;
    float rise[kBox.z], heat[kBox.z];
    for (int i = 0; i < kBox.z; ++i) {
      const auto from = layout.given(min(x, grid.nx - 1), y, min(first + i, grid.nz - 1));
      rise[i] = args.start[from] - step.offset;
      heat[i] = args.source[from] - args.sink[from];
      hottest = fmaxf(hottest, rise[i]);
    }
    for (int i = 0; i < kBox.z && first + i < grid.nz; ++i) {
      step.now[grid.at(x, y, first + i)] = rise[i];
      step.heat[grid.at(x, y, first + i)] = heat[i];
    }
  }
  step.report(hottest);
}

__global__ void export_rows(Args args, Layout layout, const float* values, float offset,
                            Tiling tiling) {
  const Grid& grid = layout.grid;
  const auto [x, y, first] = tiling.voxel(blockIdx.x);
  if (!grid.contains(x, y, first)) return;
  float value[kBox.z];
  for (int i = 0; i < kBox.z; ++i) value[i] = values[grid.at(x, y, min(first + i, grid.nz - 1))];
  for (int i = 0; i < kBox.z && first + i < grid.nz; ++i) {
    args.temperature[layout.given(x, y, first + i)] = value[i] + offset;
  }
}

/// Where the layout's rows cross the caller's, a thread takes a quad. A warp has four quads in each
/// of eight rows that the caller has side by side, so it uses whole sectors of both volumes.
class Crossing {
 public:
  explicit Crossing(const Layout& layout)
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

__global__ void import_crossed(Args args, Layout layout, Step step, Crossing crossing) {
  const Grid& grid = layout.grid;
  float hottest = -INFINITY;
  for (std::int64_t i = thread_index(); i < crossing.count(); i += gridDim.x * kFlatBlock) {
    const auto [x, y, z] = crossing.quad(i);
    if (x >= grid.pitch) continue;
    Quad<float> rise, heat;
    for (int e = 0; e < kQuad; ++e) {
      const auto from = layout.given(min(x + e, grid.nx - 1), y, z);
      rise[e] = args.start[from] - step.offset;
      heat[e] = args.source[from] - args.sink[from];
    }
    store_quad(step.now + grid.at(x, y, z), rise);
    store_quad(step.heat + grid.at(x, y, z), heat);
    hottest = fmaxf(hottest, highest(rise));
  }
  step.report(hottest);
}

__global__ void export_crossed(Args args, Layout layout, const float* values, float offset,
                               Crossing crossing) {
  const Grid& grid = layout.grid;
  if (thread_index() >= crossing.count()) return;
  const auto [x, y, z] = crossing.quad(thread_index());
  if (x >= grid.pitch) return;
  const Quad<float> quad = load_quad(values + grid.at(x, y, z));
  for (int e = 0; e < kQuad && x + e < grid.nx; ++e) {
    args.temperature[layout.given(x + e, y, z)] = quad[e] + offset;
  }
}

bool keeps_rows(const Layout& layout) { return layout.strides[0] == 1; }

}  // namespace

void import_volumes(const Args& args, const Layout& layout, const Step& step, Stream stream) {
  if (keeps_rows(layout)) {
    const Tiling tiling(layout.grid, kBox);
    const unsigned blocks = std::min(tiling.count, kMostReportingBlocks);
    import_rows<<<blocks, kBlock, 0, stream>>>(args, layout, step, tiling);
  } else {
    const Crossing crossing(layout);
    const unsigned blocks =
        std::min(ladder::blocks_for(crossing.count(), kFlatBlock), kMostReportingBlocks);
    import_crossed<<<blocks, kFlatBlock, 0, stream>>>(args, layout, step, crossing);
  }
}

void export_temperature(const Args& args, const Layout& layout, const float* values, float offset,
                        Stream stream) {
  if (keeps_rows(layout)) {
    const Tiling tiling(layout.grid, kBox);
    export_rows<<<tiling.count, kBlock, 0, stream>>>(args, layout, values, offset, tiling);
  } else {
    const Crossing crossing(layout);
    const unsigned blocks = ladder::blocks_for(crossing.count(), kFlatBlock);
    export_crossed<<<blocks, kFlatBlock, 0, stream>>>(args, layout, values, offset, crossing);
  }
}

}  // namespace bioheat
