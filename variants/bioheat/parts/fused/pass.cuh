// One pass of the fused kernel: its tile, its arguments and what it reads for each plane.
#pragma once

#include "variants/bioheat/parts/device_run.cuh"
#include "variants/bioheat/parts/fused/pieces.hpp"

namespace bioheat::fused {

/// A thread has a patch of two quads, one behind the other, and half a warp spans the tile.
inline constexpr int kRows = 2, kAcross = kTileWidth / kQuad;
inline constexpr int kThreads = kAcross * kTileHeight / kRows;
inline constexpr int kWarps = kThreads / ladder::kWarpSize;
/// Planes on their way from memory at any time.
inline constexpr int kStages = 3;

struct Patch {
  Quad<float> rows[kRows];

  __device__ Quad<float>& operator[](int row) { return rows[row]; }
  __device__ const Quad<float>& operator[](int row) const { return rows[row]; }
};

/// A tissue, as its offset in bytes in the tables of Media. 0 is the outside of the body, which
/// conducts nothing; it is also what a copy gives where there is no voxel.
using Code = std::uint16_t;

/// The codes of a quad, left two to a register.
struct alignas(8) Codes {
  unsigned pairs[2];

  __device__ unsigned operator[](int e) const { return pairs[e / 2] >> e % 2 * 16 & 0xffff; }
};

struct Media {
  static constexpr int kCount = kMaxTissues + 1;
  struct alignas(sizeof(Response)) Resistance {
    float value;
  };

  static constexpr Encoding kEncoding = {.first = 1, .spacing = sizeof(Response)};

  __device__ Response response(unsigned code) const { return entry(responses, code); }
  __device__ float resistance(unsigned code) const { return entry(resistances, code).value; }

  Response responses[kCount];
  Resistance resistances[kCount];

 private:
  template <class T>
  __device__ static const T& entry(const T* table, unsigned offset) {
    return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(table) + offset);
  }
};

/// The volumes that a pass reads. The opening pass has the start for the rise and the source for
/// the heat, and may have a sink.
struct Volumes {
  const float* rise;
  const float* heat;
  const float* sink;
  const Code* codes;
};

struct Pass {
  Step step;
  bool has_sink;
  /// It is the first pass from this base, and fills `tops`.
  bool first_on_base;
  /// It adds the base to its results, which are the output.
  bool closing;
  float blood;
  const Media* media;
  AxisWeights weights;
  const Piece* pieces;
  /// See hottest_voxel.cuh.
  float* tops;
};

/// What a thread takes in of a plane.
struct Arrival {
  Patch rise;
  Patch heat;
  Codes codes[kRows];

  __device__ void drain(int row, const Quad<float>& sink) {
    for (int e = 0; e < kQuad; ++e) heat[row][e] -= sink[e];
  }
};

/// The tile of one plane, as it lands in shared memory.
struct Stage {
  static constexpr int kQuads = kThreads * kRows;

  /// The place of a row of this thread's patch.
  __device__ static int mine(int row) {
    return (threadIdx.x / kAcross * kRows + row) * kAcross + threadIdx.x % kAcross;
  }

  __device__ Arrival read(bool has_sink) const {
    Arrival arrival;
    for (int row = 0; row < kRows; ++row) {
      arrival.rise[row] = rise[mine(row)];
      arrival.heat[row] = heat[mine(row)];
      arrival.codes[row] = codes[mine(row)];
      if (has_sink) arrival.drain(row, sink[mine(row)]);
    }
    return arrival;
  }

  Quad<float> rise[kQuads];
  Quad<float> heat[kQuads];
  Quad<float> sink[kQuads];
  Codes codes[kQuads];
};

/// The first voxel of this thread's patch within a plane.
__device__ inline int2 patch_corner(const Piece& piece) {
  return make_int2(piece.corner_x + threadIdx.x % kAcross * kQuad,
                   piece.corner_y + threadIdx.x / kAcross * kRows);
}

/// Where a plane has the rows of this thread's patch. A row outside the body gets the first.
struct PatchPlace {
  __device__ PatchPlace(const Piece& piece, const Grid& grid) {
    const auto [x, y] = patch_corner(piece);
    for (int row = 0; row < kRows; ++row) {
      inside[row] = x < grid.pitch && y + row < grid.ny;
      offsets[row] = inside[row] ? grid.pitch * (y + row) + x : 0;
    }
  }

  bool inside[kRows];
  unsigned offsets[kRows];
};

__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

}  // namespace bioheat::fused
