// What both sorts of the NUFFT in float32 produce: the atoms in order of their bins.
#pragma once

#include "variants/fourier/parts/device.cuh"
#include "variants/fourier/parts/nufft/precise_terms.cuh"

namespace fourier {

/// The most atoms of a crowded bin that one block takes at a time.
inline constexpr int kPieceSize = 4096;

/// A range of the sorted atoms.
struct alignas(8) Run {
  int first;
  int count;
};

/// A part of a crowded bin.
struct Piece {
  Run run;
  int bin;
};

/// What the stages add up during one launch.
struct Tally {
  /// The largest |weight|, and the sum of the weights' squares.
  float heaviest;
  double squares;
  /// The sum of |strength * strength| over ordered pairs of atoms that share a cell.
  double pairs;
  int atoms_placed;
  int pieces_listed;
  int pieces_taken;

  /// Called by all of a sort's first kernel, which saves a launch for clearing.
  __device__ void start() {
    if (thread_index() == 0) pairs = atoms_placed = pieces_listed = pieces_taken = 0;
  }
};

struct BinnedAtom {
  SortedAtom atom;
  int bin;
};

/// The sort's results, in device memory, and what a sorting kernel needs to fill them.
struct Sorted {
  Plan plan;
  Index bins;
  /// A bin with more atoms than this is crowded, and is listed in `pieces` too.
  int crowd;
  /// At most kPieceSize.
  int piece_size;
  SortedAtom* atoms;
  /// For each bin.
  Run* runs;
  Piece* pieces;
  Tally* tally;

  __device__ bool is_precise() const { return plan.width() == kPreciseWidth; }

  /// The modulus of an atom's strength.
  __device__ float size_of(const SortedAtom& atom) const {
    return is_precise() ? PreciseTerms::size(atom) : hypotf(atom.strength.re, atom.strength.im);
  }

  __device__ int bin_of(const Args& args, std::int64_t atom) const {
    return static_cast<int>(flatten(locate(args.phases(atom), plan).bin, bins));
  }

  __device__ BinnedAtom pack(const Args& args, std::int64_t atom) const {
    const Phases phases = args.phases(atom);
    const Location location = locate(phases, plan);
    float weight = 1;
    if (args.weighted) {
      const float heaviest = tally->heaviest;
      weight = heaviest > 0 ? static_cast<float>(args.weights[atom]) / heaviest : 0;
    }
    const double turns = phases.at(plan.centre());
    return {is_precise() ? PreciseTerms::pack(location, turns, weight)
                         : location.atom(phasor<float>(turns) * (kHeadroom * weight)),
            static_cast<int>(flatten(location.bin, bins))};
  }

  __device__ void record(int bin, Run run) const {
    runs[bin] = run;
    if (run.count <= crowd) return;
    const int count = (run.count - 1) / piece_size + 1, size = (run.count - 1) / count + 1;
    Piece* const listed = pieces + atomicAdd(&tally->pieces_listed, count);
    for (int i = 0; i < count; ++i) {
      listed[i] = {{run.first + i * size, min(size, run.count - i * size)}, bin};
    }
  }
};

/// The most pieces that a sort can list.
std::int64_t most_pieces(const Args& shapes, const Plan& plan, int crowd, int piece_size);

/// Owns the memory that a Sorted points to.
class SortBuffers {
 public:
  SortBuffers(const Args& shapes, const Plan& plan, int crowd, int piece_size);

  /// The device memory that they and a sort would take, near enough.
  static double bytes(const Args& shapes);

  /// Comes before the sort, which scales each weight by the largest.
  void measure_weights(const Args& args, Stream stream) const;

  const Sorted& sorted() const { return sorted_; }

 private:
  DeviceBuffer<SortedAtom> atoms_;
  DeviceBuffer<Run> runs_;
  DeviceBuffer<Piece> pieces_;
  DeviceBuffer<Tally> tally_;
  Sorted sorted_;
};

}  // namespace fourier
