// skip_fixed keeps three planes on their way in shared memory, and so needs 152 KiB of it, where
// most cards allow a block 99. Here L2 holds the planes ahead, and a thread loads its patch from
// there straight into registers. The upper levels of the wavefront work while it arrives. Watch:
// shared memory, and the long-scoreboard stall.
#include "variants/bioheat/parts/fused/launcher.cuh"
#include "variants/bioheat/parts/sources.hpp"

namespace bioheat::fused {

/// Takes the place of ThreadCopies.
class DirectLoads {
 public:
  static constexpr int kCapability = 75;
  static constexpr int kCodePadding = kQuad;

  struct Shared {};
  using Sources = Volumes;

  static Sources describe(const Volumes& volumes, const Grid&) { return volumes; }

  __device__ DirectLoads(Shared&, const Sources& sources, const Grid& grid, const Piece& piece,
                         int end, bool has_sink)
      : sources_(sources),
        grid_(grid),
        place_(piece, grid),
        has_sink_(has_sink),
        end_(min(end, grid.nz)) {}

  /// Neighbouring threads share sectors, so each asks for one of its two rows.
  __device__ void request(int, int z) const {
    const int row = threadIdx.x % kRows;
    const std::int64_t from =
        grid_.at(0, 0, min(z, end_ - 1)) + (row == 0 ? place_.offsets[0] : place_.offsets[1]);
    prefetch(sources_.rise + from);
    prefetch(sources_.heat + from);
    prefetch(sources_.codes + from);
    if (has_sink_) prefetch(sources_.sink + from);
  }

  __device__ Arrival take(int, int z) const {
    Arrival arrival = {};
    for (int row = 0; row < kRows; ++row) {
      if (!place_.inside[row] || z >= end_) continue;
      const std::int64_t from = grid_.at(0, 0, z) + place_.offsets[row];
      arrival.rise[row] = load_quad(sources_.rise + from);
      arrival.heat[row] = load_quad(sources_.heat + from);
      arrival.codes[row] = *reinterpret_cast<const Codes*>(sources_.codes + from);
      if (has_sink_) arrival.drain(row, load_quad(sources_.sink + from));
    }
    return arrival;
  }

  __device__ void finish() const {}

 private:
  const Sources& sources_;
  const Grid& grid_;
  PatchPlace place_;
  bool has_sink_;
  int end_;
};

}  // namespace bioheat::fused

namespace bioheat {
namespace {

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return direct_loads(shapes, setup, {.trim = without_fixed_ends});
}

const AddVariant variant({.name = "direct_loads",
                          .parent = "skip_fixed",
                          .change = "planes wait in L2, so that it fits smaller cards",
                          .contender = true,
                          .sources = with_fused_passes({"13_skip_fixed.cu"})},
                         prepare);

}  // namespace

Launcher direct_loads(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options) {
  return fused::Passes<fused::DirectLoads>::prepare(shapes, setup, options);
}

}  // namespace bioheat
