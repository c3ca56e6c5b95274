// fused_steps spends as long on the air around a head as on the head. Here the columns are cut back
// at prepare time to the voxels that can change. Watch: instructions, on `head`.
#include "problems/bioheat/tissue_rows.hpp"
#include "variants/bioheat/parts/sources.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {

using fused::Piece;

std::vector<Piece> without_fixed_ends(const std::vector<Piece>& columns, const Args& shapes,
                                      const Layout& layout) {
  const std::vector<Tissue> tissues = tissues_in(shapes.tissues);
  const auto all_fixed = [&](const Piece& column, int z) {
    for (int y = column.y.begin; y < column.y.end; ++y) {
      for (int x = column.x.begin; x < std::min(column.x.end, layout.grid.nx); ++x) {
        if (!tissues[shapes.labels[layout.given(x, y, z)]].fixed) return false;
      }
    }
    return true;
  };
  std::vector<Piece> trimmed = columns;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < trimmed.size(); ++i) {
    Piece& column = trimmed[i];
    while (column.z.length() > 0 && all_fixed(column, column.z.begin)) ++column.z.begin;
    while (column.z.length() > 0 && all_fixed(column, column.z.end - 1)) --column.z.end;
  }
  std::erase_if(trimmed, [](const Piece& column) { return column.z.length() == 0; });
  return trimmed;
}

double trimmed_planes(const Args& shapes, const Layout& layout, const ladder::Card& card) {
  if (shapes.labels == nullptr) return fused::planes_of_busiest(layout.grid, card.multiprocessors);
  const std::vector<Piece> columns =
      fused::columns_of(layout.grid, {fused::kTileWidth, fused::kTileHeight, fused::kMostDepth});
  return fused::planes_of_busiest(without_fixed_ends(columns, shapes, layout),
                                  card.multiprocessors);
}

namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return fused_steps(shapes, setup, {.trim = without_fixed_ends});
}

const AddVariant variant({.name = "skip_fixed",
                          .parent = "fused_steps",
                          .change = "planes of a tile that are all fixed are left out",
                          .contender = true,
                          .sources = with_fused_passes({"12_fused_steps.cu"})},
                         prepare);

}  // namespace
}  // namespace bioheat
