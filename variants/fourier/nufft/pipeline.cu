// The tensor-core NUFFT from end to end: sort, spread, transform, and a check of its own accuracy.
#include <optional>
#include <string>

#include "ladder/graph.cuh"
#include "variants/fourier/nufft/coherence.cuh"
#include "variants/fourier/nufft/library_fft.cuh"
#include "variants/fourier/nufft/pruned_fft.cuh"
#include "variants/fourier/nufft/side_stream.cuh"
#include "variants/fourier/nufft/spread.cuh"
#include "variants/fourier/nufft/tensor_plan.hpp"
#include "variants/fourier/top_variants.cuh"

namespace fourier {
namespace {

/// Long stretches have fewer seams; short ones share the work out more evenly, which matters more
/// the fuller the bins are.
int choose_stretch(const Index& bins, double atoms_per_bin, std::int64_t resident_warps) {
  constexpr std::int64_t kLongest = 6;
  const std::int64_t stretches = resident_warps * (atoms_per_bin > 48 ? 4 : 1);
  return std::clamp<std::int64_t>((volume(bins) + stretches / 2) / stretches, 1, kLongest);
}

/// Scattering a bin is the quicker above the upper limit. Below it, a bin much fuller than the rest
/// is still better scattered, as it would hold up the one warp that gathers it.
int choose_crowd(double atoms_per_bin) {
  return static_cast<int>(std::clamp(atoms_per_bin + 5 * std::sqrt(atoms_per_bin), 144.0, 288.0));
}

__global__ void probe_build() {}

/// Code built for older cards has no way to wait for the kernel before, whatever it runs on.
bool can_chain() {
  // Graphs hold chains from 12.3.
  return ladder::compiled_capability(probe_build) >= 90 && CUDART_VERSION >= 12030;
}

std::int64_t resident_blocks(const ladder::Card& card) {
  return kSpreadBlocksPerMultiprocessor * card.multiprocessors;
}

/// `options` with nothing left to pick.
TensorOptions settled(TensorOptions options, const Args& shapes, const Plan& plan,
                      const ladder::Card& card) {
  const Index bins = bins_of(plan.fine);
  const double atoms_per_bin =
      static_cast<double>(shapes.atoms) / static_cast<double>(volume(bins));
  if (options.gather && options.crowd == 0) options.crowd = choose_crowd(atoms_per_bin);
  if (options.stretch == 0) {
    options.stretch = choose_stretch(bins, atoms_per_bin, resident_blocks(card) * kSpreadWarps);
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
        sort_(shapes, plan, setup.card, options.crowd, options.staged_sort),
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
    if (!exact_) exact_ = nufft_atomics(args, setup_);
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
  if (shapes.atoms > INT32_MAX - kPieceSize)
    throw ladder::Unsupported("it counts atoms in 32 bits");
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
