// Several time steps in flight along z. When plane z arrives, level 0 can step plane z - 1; that
// result lets level 1 step plane z - 2, and so on. A plane's coefficients are worked out once, and
// handed from level to level in registers.
//
// In the opening pass, level 0 gets the base itself. The power that it finds there is the base's
// imbalance, which is the heat of every later step.
#pragma once

#include "variants/bioheat/parts/fused/pass.cuh"

namespace bioheat::fused {

/// Of two half voxels in series; 0 if either resistance is infinite.
__device__ inline float conductance(float resistance, float other) {
  return reciprocal(resistance + other);
}

template <int kDepth, bool kOpening>
class Wavefront {
 public:
  struct Shared {
    /// The patches that the threads in front and behind need: each level's rises, then the
    /// resistances. Two sets take turns, so that a plane costs one barrier.
    Quad<float> patches[2][kDepth + 1][kRows][kThreads];
    Media media;
  };

  /// Starts as if every plane so far had been outside the body.
  __device__ Wavefront(Shared& shared, const Pass& pass) : shared_(shared), weights_(pass.weights) {
#pragma unroll 1
    for (int i = threadIdx.x; i < Media::kCount; i += kThreads) {
      shared.media.responses[i] = pass.media->responses[i];
      shared.media.resistances[i] = pass.media->resistances[i];
    }
    for (Quad<float>& row : resistance_.rows) row = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int level = 0; level < kDepth; ++level) publish(level, Patch{});
    publish(kDepth, resistance_);
  }

  /// Takes in a plane. `rises[level]` becomes the plane level + 1 below it, level + 1 steps on. A
  /// barrier must come before each call.
  __device__ void advance(const Arrival& arrival, Patch (&rises)[kDepth]) {
    turn_ ^= 1;
    // The oldest plane goes first, to free its registers for the newest.
#pragma unroll
    for (int level = kDepth - 1; level > 0; --level) {
      planes_[level] = planes_[level - 1];
      add_flows_within_plane(level);
    }
    planes_[0] = work_out_plane(arrival.heat, arrival.codes);
    add_flows_within_plane(0);
#pragma unroll
    for (int level = 0; level < kDepth; ++level) {
      if (kOpening && level == 1) planes_[level].heat_above = imbalance_;
      rises[level] = finish_step(level, level == 0 ? arrival.rise : rises[level - 1]);
    }
  }

  /// Of the plane below the last that an opening pass took in.
  __device__ const Patch& imbalance() const { return imbalance_; }

 private:
  /// The coefficients of a patch.
  struct Plane {
    Patch east;
    /// Before each row, and behind the last.
    Quad<float> south[kRows + 1];
    Patch up;
    Response responses[kRows][kQuad];
    Patch heat_above;
  };

  /// A patch with the rows before and behind it.
  struct Strip {
    Quad<float> rows[kRows + 2];
  };

  __device__ void publish(int slot, const Patch& patch) {
    for (int row = 0; row < kRows; ++row)
      shared_.patches[turn_][slot][row][threadIdx.x] = patch[row];
  }

  /// At the edge of the tile a row is its own neighbour, so that no heat crosses there.
  __device__ Strip strip_around(int slot, const Patch& own) const {
    const int me = threadIdx.x, last_row = (kRows - 1) * kThreads;
    const Quad<float>* published = &shared_.patches[turn_ ^ 1][slot][0][0];
    return {published[me >= kAcross ? last_row + me - kAcross : me], own[0], own[1],
            published[me < kThreads - kAcross ? me + kAcross : last_row + me]};
  }

  /// Of the plane below the one that has `codes`.
  __device__ Plane work_out_plane(const Patch& heat, const Codes (&codes)[kRows]) {
    Plane plane;
    plane.heat_above = heat;
    const Strip strip = strip_around(kDepth, resistance_);
    for (int row = 0; row <= kRows; ++row) {
      for (int e = 0; e < kQuad; ++e) {
        plane.south[row][e] =
            weights_.of[1] * conductance(strip.rows[row][e], strip.rows[row + 1][e]);
      }
    }
    const float tile_edge = threadIdx.x % kAcross == kAcross - 1 ? INFINITY : 0;
    for (int row = 0; row < kRows; ++row) {
      const Quad<float> own = resistance_[row];
      const float next_lane = __shfl_down_sync(ladder::kFullWarp, own[0], 1) + tile_edge;
      for (int e = 0; e < kQuad; ++e) {
        resistance_[row][e] = shared_.media.resistance(codes[row][e]);
        plane.east[row][e] = conductance(own[e], e + 1 < kQuad ? own[e + 1] : next_lane);
        plane.up[row][e] = weights_.of[2] * conductance(own[e], resistance_[row][e]);
        plane.responses[row][e] = shared_.media.response(codes_[row][e]);
      }
      codes_[row] = codes[row];
    }
    publish(kDepth, resistance_);
    return plane;
  }

  /// All the power that does not depend on the plane above.
  __device__ void add_flows_within_plane(int level) {
    const Plane& plane = planes_[level];
    const Strip strip = strip_around(level, rise_[level]);
    for (int row = 0; row < kRows; ++row) {
      const Quad<float>&before = strip.rows[row], &rise = strip.rows[row + 1],
            &behind = strip.rows[row + 2];
      const Quad<float>& east = plane.east[row];
      // Each lane hands its neighbour the flow between them. The tile's first gets a last one's 0.
      const float next_lane = __shfl_down_sync(ladder::kFullWarp, rise[0], 1);
      const float from_east = east[kQuad - 1] * (next_lane - rise[kQuad - 1]);
      const float to_west = __shfl_sync(ladder::kFullWarp, from_east, threadIdx.x - 1);
      for (int e = 0; e < kQuad; ++e) {
        float& power = power_[level][row][e];
        power -= plane.responses[row][e].cooling * rise[e];
        power += e + 1 < kQuad ? east[e] * (rise[e + 1] - rise[e]) : from_east;
        power -= plane.south[row][e] * (rise[e] - before[e]);
        power += plane.south[row + 1][e] * (behind[e] - rise[e]);
        power -= e > 0 ? east[e - 1] * (rise[e] - rise[e - 1]) : to_west;
      }
    }
  }

  /// Returns the level's plane one step on, and moves the level up to the plane `above`.
  __device__ Patch finish_step(int level, const Patch& above) {
    publish(level, above);
    const Plane& plane = planes_[level];
    Patch next;
    for (int row = 0; row < kRows; ++row) {
      for (int e = 0; e < kQuad; ++e) {
        float& power = power_[level][row][e];
        const float rise = rise_[level][row][e], climb = above[row][e] - rise;
        const float total = fmaf(plane.up[row][e], climb, power),
                    gain = plane.responses[row][e].gain;
        const bool at_base = kOpening && level == 0;
        if (at_base) imbalance_[row][e] = total;
        next[row][e] = at_base ? gain * total : rise + gain * total;
        power = fmaf(-plane.up[row][e], climb, plane.heat_above[row][e]);
      }
    }
    rise_[level] = above;
    return next;
  }

  Shared& shared_;
  AxisWeights weights_;
  /// The set of patches being written.
  int turn_ = 0;
  /// By level: the plane that it steps next, and the power into that plane so far.
  Patch rise_[kDepth] = {};
  Patch power_[kDepth] = {};
  Plane planes_[kDepth] = {};
  /// Of level 0's plane.
  Patch resistance_;
  Codes codes_[kRows] = {};
  Patch imbalance_;
};

}  // namespace bioheat::fused
