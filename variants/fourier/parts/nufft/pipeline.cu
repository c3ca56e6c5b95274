// The tensor-core NUFFT from end to end: sort, spread, transform, and a check of its own accuracy.
#include <optional>
#include <string>

#include "ladder/graph.cuh"
#include "variants/fourier/parts/countable.hpp"
#include "variants/fourier/parts/methods.cuh"
#include "variants/fourier/parts/nufft/coherence.cuh"
#include "variants/fourier/parts/nufft/library_fft.cuh"
#include "variants/fourier/parts/nufft/pruned_fft.cuh"
#include "variants/fourier/parts/nufft/side_stream.cuh"
#include "variants/fourier/parts/nufft/spread.cuh"
#include "variants/fourier/parts/nufft/tensor_plan.hpp"

namespace fourier {
namespace {

/// Long stretches have fewer seams; short ones share the work out more evenly, which matters more
/// the fuller the bins are.
int choose_stretch(const Index& bins, double atoms_per_bin, std::int64_t resident_warps) {
  constexpr std::int64_t kLongest = 6;
  const std::int64_t stretches = resident_warps * (atoms_per_bin > 48 ? 4 : 1);
  return std::clamp<std::int64_t>((volume(bins) + stretches / 2) / stretches, 1, kLongest);
}

/// Full bins are quicker scattered, and the sooner where there are too few for gathering to keep
/// the card busy. Doing some of each costs the time of both, so the limit keeps well clear of the
/// usual bin. A bin far above that is scattered, as it would hold up the one warp that gathers it.
int choose_crowd(double atoms_per_bin, double bins_per_block) {
  constexpr int kAlmostEmpty = 32;
  if (atoms_per_bin > 90 * std::clamp(bins_per_block, 1.0, 3.0)) return kAlmostEmpty;
  return static_cast<int>(std::max(144.0, atoms_per_bin + 5 * std::sqrt(atoms_per_bin)));
}

/// Every piece adds a whole bin's tiles to the grid, so they are as large as keeps the card busy.
int choose_piece_size(std::int64_t atoms, std::int64_t resident_blocks) {
  constexpr int kSmallest = 512;
  return std::clamp<std::int64_t>(2 * atoms / resident_blocks, kSmallest, kPieceSize);
}

__global__ void probe_build() {}

/// Graphs hold chains from CUDA 12.3.
bool can_chain() { return ladder::can_chain(probe_build) && CUDART_VERSION >= 12030; }

std::int64_t resident_blocks(const ladder::Card& card) {
  return kSpreadBlocksPerMultiprocessor * card.multiprocessors;
}

/// `options` with nothing left to pick.
TensorOptions settled(TensorOptions options, const Args& shapes, const Plan& plan,
                      const ladder::Card& card) {
  const Index bins = bins_of(plan.fine);
  const double atoms_per_bin =
      static_cast<double>(shapes.atoms) / static_cast<double>(volume(bins));
  if (options.gather && options.crowd == 0) {
    options.crowd = choose_crowd(atoms_per_bin, 1.0 * volume(bins) / resident_blocks(card));
  }
  if (options.stretch == 0) {
    options.stretch = choose_stretch(bins, atoms_per_bin, resident_blocks(card) * kSpreadWarps);
  }
  if (options.piece_size == 0) {
    options.piece_size = choose_piece_size(shapes.atoms, resident_blocks(card));
  }
  options.pruned_fft = options.pruned_fft && PrunedFft::serves(plan, card);
  options.chained = options.chained && can_chain();
  return options;
}

class Pipeline {
 public:
  Pipeline(const Args& shapes, const ladder::Setup& setup, const Plan& plan,
           const TensorOptions& options)
      : setup_{.card = setup.card},
        error_(tensor_error(plan)),
        sort_(shapes, plan, setup.card, options.crowd, options.piece_size, options.staged_sort),
        cells_(volume(plan.fine)),
        chained_(options.chained) {
    if (options.pruned_fft) {
      pruned_fft_.emplace(plan, kSpreadGain, setup.card);
    } else {
      library_fft_.emplace(plan, kSpreadGain);
    }
    if (options.graph) graph_.emplace();

    scatter_blocks_ = blocks_for(std::min(sort_.most_pieces(), resident_blocks(setup.card)), 1);
    spreading_ = {.sorted = sort_.sorted(),
                  .grid = {cells_.data(), plan.fine, pruned_fft_.has_value()},
                  .stretch = options.stretch};
    for (int axis = 0; axis < kAxes; ++axis) {
      spreading_.windows[axis] = FastWindow::from(plan.windows[axis]);
    }
  }

  void operator()(const Args& args, Stream stream) {
    if (graph_) {
      graph_->launch({args.points, args.weights, args.sums}, stream,
                     [&](Stream captured) { enqueue(args, captured); });
    } else {
      enqueue(args, stream);
    }
    check(cudaStreamSynchronize(stream));
    if (error_.at(coherence_.read(sort_.sorted().plan)) <= args.tolerance) return;

    // These atoms may have Bragg peaks strong enough to show through the plan, or through float32.
    const ladder::Range range("again in double");
    if (!exact_) exact_ = quickest(methods_in_double(args, setup_));
    (*exact_)(args, stream);
    check(cudaStreamSynchronize(stream));
  }

 private:
  void enqueue(const Args& args, Stream stream) const {
    const Chain chain{stream, chained_};
    clear_seams(spreading_, side_.fork(stream));
    sort_.enqueue(args, chain);
    side_.join(stream);

    coherence_.enqueue(sort_.sorted(), side_.fork(stream));
    gather_tiles(spreading_, chain);
    scatter_pieces(spreading_, scatter_blocks_, chain);
    const float* const heaviest = &sort_.sorted().tally->heaviest;
    if (pruned_fft_) {
      pruned_fft_->enqueue(cells_.data(), args.sums, heaviest, chain);
    } else {
      library_fft_->enqueue(cells_.data(), args.sums, heaviest, stream);
    }
    side_.join(stream);
    check(cudaGetLastError());
  }

  ladder::Setup setup_;
  ErrorModel error_;
  AtomSort sort_;
  DeviceBuffer<Complex<float>> cells_;
  bool chained_;
  Spreading spreading_{};
  unsigned scatter_blocks_ = 0;
  CoherenceMeter coherence_;
  SideStream side_;
  std::optional<PrunedFft> pruned_fft_;
  std::optional<LibraryFft<float>> library_fft_;
  std::optional<ladder::Graph> graph_;
  std::optional<Launcher> exact_;
};

}  // namespace

Launcher nufft_tensor(const Args& shapes, const ladder::Setup& setup,
                      const TensorOptions& options) {
  require_countable(shapes.atoms, "atoms");
  const std::optional<Plan> plan = tensor_plan(shapes);
  if (!plan) throw ladder::Unsupported("float32 cannot meet this tolerance for so many atoms");
  const double cell_bytes = static_cast<double>(volume(plan->fine)) * sizeof(Complex<float>);
  require_room(shapes, setup.card, cell_bytes + AtomSort::bytes(shapes));

  Launcher launcher = Pipeline(shapes, setup, *plan, settled(options, shapes, *plan, setup.card));
  launcher.traits.returns_when_done = true;
  const auto size = [&](int axis) { return std::to_string(plan->fine[axis]); };
  return launcher.noting("fine grid " + size(0) + " x " + size(1) + " x " + size(2));
}

}  // namespace fourier
