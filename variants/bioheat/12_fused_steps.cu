// A step moves 13 bytes a voxel however it is written, so the variants so far share one roofline.
// Temporal blocking gets past it: a tile takes several steps on one trip through the chip, and
// recomputes its halo. A face's conductance comes from two resistances in place of a table of
// pairs. Watch: DRAM bytes.
#include "variants/bioheat/parts/fused/launcher.cuh"
#include "variants/bioheat/parts/sources.hpp"

namespace bioheat::fused {

/// Each thread copies its own patch of the planes ahead with cp.async, so that no register waits
/// for them. The kernel in parts/fused/kernel.cuh calls these members.
class ThreadCopies {
 public:
  static constexpr int kCapability = 80;
  static constexpr int kCodePadding = kQuad;

  struct Shared {
    Stage stages[kStages];
  };
  using Sources = Volumes;

  static Sources describe(const Volumes& volumes, const Grid&) { return volumes; }

  __device__ ThreadCopies(Shared& shared, const Sources& sources, const Grid& grid,
                          const Piece& piece, int end, bool has_sink)
      : stages_(shared.stages),
        sources_(sources),
        grid_(grid),
        place_(piece, grid),
        has_sink_(has_sink),
        end_(min(end, grid.nz)) {}

  __device__ void request(int stage, int z) const {
    const std::int64_t plane = grid_.at(0, 0, min(z, end_ - 1));
    for (int row = 0; row < kRows; ++row) {
      const bool real = place_.inside[row] && z < end_;
      const int to = Stage::mine(row);
      const std::int64_t from = plane + place_.offsets[row];
      copy(&stages_[stage].rise[to], sources_.rise + from, real);
      copy(&stages_[stage].heat[to], sources_.heat + from, real);
      copy(&stages_[stage].codes[to], sources_.codes + from, real);
      if (has_sink_) copy(&stages_[stage].sink[to], sources_.sink + from, real);
    }
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;");
#endif
  }

  __device__ Arrival take(int stage, int) const {
    await_all_but<kStages - 1>();
    return stages_[stage].read(has_sink_);
  }

  __device__ void finish() const { await_all_but<0>(); }

 private:
  /// Writes zeros unless `real`. The toolkit's wrappers would branch on that.
  template <class T>
  __device__ static void copy(T* to, const void* from, bool real) {
#if __CUDA_ARCH__ >= 800
    const unsigned bytes = real ? sizeof(T) : 0;
    if constexpr (sizeof(T) == 16) {
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to)),
                   "l"(from), "r"(bytes)
                   : "memory");
    } else {
      asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(shared_address(to)),
                   "l"(from), "r"(bytes)
                   : "memory");
    }
#endif
  }

  template <int kPending>
  __device__ static void await_all_but() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
#endif
  }

  Stage* stages_;
  const Sources& sources_;
  const Grid& grid_;
  PatchPlace place_;
  bool has_sink_;
  int end_;
};

}  // namespace bioheat::fused

namespace bioheat {
namespace {

using Passes = fused::Passes<fused::ThreadCopies>;

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const auto depth = static_cast<int>(setup.knobs.integer("depth"));
  return fused_steps(shapes, setup, {.depth = depth});
}

const AddVariant variant({.name = "fused_steps",
                          .parent = "fused_hottest",
                          .change = "three steps in one pass over memory",
                          .techniques = {"on_chip", "kernel_loop"},
                          .knobs = {{.name = "depth",
                                     .value = fused::kMostDepth,
                                     .help = "steps a pass",
                                     .minimum = 1,
                                     .maximum = fused::kMostDepth}},
                          .sources = with_fused_passes({})},
                         prepare);

}  // namespace

bool has_fused_steps(const ladder::Card& card) { return Passes::supported(card); }

Launcher fused_steps(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options) {
  return Passes::prepare(shapes, setup, options);
}

}  // namespace bioheat
