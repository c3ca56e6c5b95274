#include "variants/bioheat/fused/pieces.hpp"

#include <algorithm>
#include <functional>
#include <queue>

#include "variants/bioheat/tissue_rows.hpp"

namespace bioheat::fused {
namespace {

/// What starting a block costs, in planes.
constexpr int kStartPlanes = 3;

struct Cover {
  int corner;
  Span owned;
};

std::vector<Cover> cover(int length, int tile, int halo) {
  std::vector<Cover> tiles;
  for (int corner = 0, begin = 0; begin < length; corner += tile - 2 * halo) {
    const int end = corner + tile >= length ? length : corner + tile - halo;
    tiles.push_back({corner, {begin, end}});
    begin = end;
  }
  return tiles;
}

std::vector<Piece> cut(const std::vector<Piece>& columns, int height) {
  std::vector<Piece> pieces;
  for (const Piece& column : columns) {
    for (int z = column.z.begin; z < column.z.end; z += height) {
      pieces.emplace_back(column).z = {z, std::min(z + height, column.z.end)};
    }
  }
  std::ranges::stable_sort(
      pieces, {}, [](const Piece& piece) { return std::pair(-piece.z.length(), piece.z.begin); });
  return pieces;
}

/// The card hands each block in turn to the slot that is free first.
std::int64_t busiest_slot(const std::vector<Piece>& pieces, int depth, int slots) {
  std::priority_queue free_at(std::greater<>{}, std::vector<std::int64_t>(slots));
  std::int64_t latest = 0;
  for (const Piece& piece : pieces) {
    const std::int64_t end = free_at.top() + kStartPlanes + planes_for(piece.z, depth).length();
    free_at.pop();
    free_at.push(end);
    latest = std::max(latest, end);
  }
  return latest;
}

}  // namespace

std::vector<Piece> columns_of(const Grid& padded, const TileShape& tile) {
  const int whole_quads = static_cast<int>(ladder::ceil_div(tile.depth, kQuad)) * kQuad;
  const std::vector<Cover> across = cover(padded.pitch, tile.width, whole_quads);
  std::vector<Piece> columns;
  for (const Cover& y : cover(padded.ny, tile.height, tile.depth)) {
    for (const Cover& x : across) {
      columns.push_back({x.corner, y.corner, x.owned, y.owned, {0, padded.nz}});
    }
  }
  return columns;
}

std::vector<Piece> without_fixed_ends(const std::vector<Piece>& columns, const Args& shapes) {
  const std::vector<Tissue> tissues = tissues_in(shapes.tissues);
  const auto all_fixed = [&](const Piece& column, int z) {
    for (int y = column.y.begin; y < column.y.end; ++y) {
      for (int x = column.x.begin; x < std::min(column.x.end, shapes.grid.nx); ++x) {
        if (!tissues[shapes.labels[shapes.grid.at(x, y, z)]].fixed) return false;
      }
    }
    return true;
  };
  std::vector<Piece> trimmed;
  for (Piece column : columns) {
    while (column.z.length() > 0 && all_fixed(column, column.z.begin)) ++column.z.begin;
    while (column.z.length() > 0 && all_fixed(column, column.z.end - 1)) --column.z.end;
    if (column.z.length() > 0) trimmed.push_back(column);
  }
  return trimmed;
}

std::vector<Piece> schedule(const std::vector<Piece>& columns, int depth, int slots) {
  // Over a long climb neighbouring blocks drift apart, and fetch their halos from DRAM. So where
  // each slot has several pieces to do anyway, they are kept short.
  constexpr int kShortPiece = 66, kSeveral = 3;
  std::int64_t planes = 0;
  int tallest = 0;
  for (const Piece& column : columns) {
    planes += column.z.length();
    tallest = std::max(tallest, column.z.length());
  }
  const bool several = planes / slots > kSeveral * kShortPiece;
  if (several) tallest = std::min(tallest, kShortPiece);

  std::vector<Piece> best;
  std::int64_t soonest = INT64_MAX;
  const int lowest = several ? (tallest + 1) / 2 : 1;
  for (int height = std::min(tallest, 2 * kSeveral * kShortPiece); height >= lowest; --height) {
    std::vector<Piece> pieces = cut(columns, height);
    const std::int64_t end = busiest_slot(pieces, depth, slots);
    if (end >= soonest) continue;
    soonest = end;
    best = std::move(pieces);
  }
  return best;
}

}  // namespace bioheat::fused
