// What `skip_fixed` and `turned_axes` work out on the host. It needs no GPU.
#include <gtest/gtest.h>

#include "problems/bioheat/tissue_rows.hpp"
#include "variants/bioheat/parts/estimates.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

using fused::Piece;

Args body(int nx, int ny, int nz) { return {.grid = {nx, ny, nz, nx}, .steps = 100}; }

AxisOrder order_for(const Args& shapes) { return quickest_order(shapes, {.multiprocessors = 132}); }

TEST(FusedPieces, AreCutBackToTheVoxelsThatCanChange) {
  const Grid grid{70, 40, 20, 70};
  const ladder::Array table = table_of({{1, 1, 1, 0, true}, {1, 1, 1, 0, false}});
  std::vector<std::uint8_t> labels(grid.size());
  const Args shapes{.grid = grid, .labels = labels.data(), .tissues = table.view<const double>()};
  const std::vector<Piece> columns = fused::columns_of(grid.padded(), {64, 32, 3});
  EXPECT_TRUE(without_fixed_ends(columns, shapes, Layout::padded(grid)).empty());

  labels[grid.at(69, 39, 4)] = labels[grid.at(60, 29, 11)] = 1;
  const std::vector<Piece> left = without_fixed_ends(columns, shapes, Layout::padded(grid));
  ASSERT_EQ(left.size(), 1U);
  EXPECT_TRUE(left[0].x.contains(69) && left[0].y.contains(39));
  EXPECT_EQ(left[0].z.begin, 4);
  EXPECT_EQ(left[0].z.end, 12);
  const ladder::Card card{.multiprocessors = 1};
  EXPECT_LT(4 * trimmed_planes(shapes, Layout::padded(grid), card),
            trimmed_planes({.grid = grid}, Layout::padded(grid), card));
}

TEST(Estimates, TurnOnlyABodyThatGainsByIt) {
  EXPECT_EQ(order_for(body(256, 256, 256)), kAsGiven);
  EXPECT_EQ(order_for(body(9, 1500, 1100))[2], 0);
  EXPECT_EQ(order_for(body(1500, 9, 1100))[2], 1);
}

TEST(Estimates, NeverTurnABodyPastTheLimitOfAPlane) {
  for (const Args& shapes : {body(3, 30'000, 30'000), body(1, 1 << 28, 9)}) {
    const Grid grid = Layout::packed(shapes.grid, order_for(shapes)).grid;
    EXPECT_LE(std::int64_t{grid.nx} * grid.ny, kMaxPlaneSize);
  }
}

TEST(Orientations, TransposeOnlyWhereTheRowsChange) {
  for (const AxisOrder& order : kAxisOrders) {
    const Orientation orientation = turned(body(5, 6, 7).grid, order);
    EXPECT_EQ(orientation.order, order);
    EXPECT_EQ(orientation.copy_in == import_volumes, order[0] == 0);
    EXPECT_EQ(orientation.copy_out == export_temperature, order[0] == 0);
  }
}

}  // namespace
}  // namespace bioheat
