#include "variants/bioheat/parts/fused/pieces.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>

namespace bioheat::fused {
namespace {

/// What starting a block costs, in planes.
constexpr int kStartPlanes = 3;
/// Over a long climb neighbouring blocks drift apart, and fetch their halos from DRAM. So where
/// each slot has several pieces to do anyway, they are kept short.
constexpr int kShortPiece = 66, kSeveral = 3;

/// The heights worth cutting at, for columns that have `planes` in all.
Span heights_for(std::int64_t planes, int tallest, int slots) {
  if (planes / slots <= kSeveral * kShortPiece) {
    return {1, std::min(tallest, 2 * kSeveral * kShortPiece) + 1};
  }
  const int highest = std::min(tallest, kShortPiece);
  return {(highest + 1) / 2, highest + 1};
}

int halo_in_x(int depth) { return static_cast<int>(ladder::ceil_div(depth, kQuad)) * kQuad; }

struct Cover {
  int corner;
  Span owned;
};

std::int64_t tiles_along(int length, int tile, int halo) {
  return 1 + ladder::ceil_div(std::max(length - tile, 0), tile - 2 * halo);
}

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
  const std::vector<Cover> across = cover(padded.pitch, tile.width, halo_in_x(tile.depth));
  std::vector<Piece> columns;
  for (const Cover& y : cover(padded.ny, tile.height, tile.depth)) {
    for (const Cover& x : across) {
      columns.push_back(
          {x.corner, y.corner, x.owned, y.owned, {0, padded.nz}, static_cast<int>(columns.size())});
    }
  }
  return columns;
}

std::vector<Piece> schedule(const std::vector<Piece>& columns, int depth, int slots) {
  std::int64_t planes = 0;
  int tallest = 0;
  for (const Piece& column : columns) {
    planes += column.z.length();
    tallest = std::max(tallest, column.z.length());
  }
  const Span heights = heights_for(planes, tallest, slots);
  std::vector<Piece> best;
  std::int64_t soonest = INT64_MAX;
  for (int height = heights.end - 1; height >= heights.begin; --height) {
    // Lower cuts only add work, so stop once even an equal share of it would take too long.
    if ((planes + planes / height * (kStartPlanes + depth)) / slots >= soonest) break;
    std::vector<Piece> pieces = cut(columns, height);
    const std::int64_t end = busiest_slot(pieces, depth, slots);
    if (end >= soonest) continue;
    soonest = end;
    best = std::move(pieces);
  }
  return best;
}

double planes_of_busiest(const std::vector<Piece>& columns, int slots) {
  return static_cast<double>(busiest_slot(schedule(columns, kMostDepth, slots), kMostDepth, slots));
}

double planes_of_busiest(const Grid& padded, int slots) {
  const std::int64_t columns = tiles_along(padded.pitch, kTileWidth, halo_in_x(kMostDepth)) *
                               tiles_along(padded.ny, kTileHeight, kMostDepth);
  const Span heights = heights_for(columns * padded.nz, padded.nz, slots);
  double least = INFINITY;
  for (int height = heights.begin; height < heights.end; ++height) {
    const std::int64_t whole = columns * (padded.nz / height);
    const int rest = padded.nz % height, below = padded.nz >= 2 * height ? height : 0;
    const int each = kStartPlanes + planes_for({below, below + height}, kMostDepth).length();
    const int last = kStartPlanes + planes_for({padded.nz - rest, padded.nz}, kMostDepth).length();
    // The short pieces at the top fill the slots that the last wave of whole ones leaves free.
    const std::int64_t waves = ladder::ceil_div(whole, slots), free = waves * slots - whole;
    const std::int64_t left =
        rest > 0 ? std::max<std::int64_t>(columns - each / last * free, 0) : 0;
    least =
        std::min(least, static_cast<double>(waves * each + ladder::ceil_div(left, slots) * last));
  }
  return least;
}

}  // namespace bioheat::fused
