// Runs the stages of the NUFFT in float32, and checks that the result is accurate enough.
#include <memory>
#include <optional>
#include <string>

#include "variants/fourier/parts/countable.hpp"
#include "variants/fourier/parts/methods.cuh"
#include "variants/fourier/parts/nufft/coherence.cuh"
#include "variants/fourier/parts/nufft/pipeline.cuh"
#include "variants/fourier/parts/nufft/side_stream.cuh"
#include "variants/fourier/parts/nufft/spread.cuh"
#include "variants/fourier/parts/nufft/tensor_plan.hpp"

namespace fourier {
namespace {

class Pipeline {
 public:
  Pipeline(const Args& shapes, const Plan& plan, const ladder::Card& card, const Stages& stages)
      : error_(tensor_error(plan)),
        spread_(stages.spread(shapes, plan, card)),
        sort_(shapes, plan, spread_.crowd, spread_.piece_size),
        sort_kernels_(stages.sort(shapes, sort_.sorted(), card)),
        cells_(volume(plan.fine)),
        fft_(stages.fft(plan, kSpreadGain, card)),
        spreading_{.sorted = sort_.sorted(), .grid = {cells_.data(), plan.fine, fft_.tiled}} {
    for (int axis = 0; axis < kAxes; ++axis) {
      spreading_.windows[axis] = FloatWindow::from(plan.windows[axis]);
    }
  }

  void enqueue(const Args& args, Chain chain) const {
    const Stream stream = chain.stream;
    if (spread_.during_sort) spread_.during_sort(spreading_, side_.fork(stream));
    sort_.measure_weights(args, stream);
    sort_kernels_(args, chain);
    if (spread_.during_sort) side_.join(stream);

    coherence_.enqueue(sort_.sorted(), side_.fork(stream));
    spread_.enqueue(spreading_, chain);
    fft_.enqueue(cells_.data(), args.sums, &sort_.sorted().tally->heaviest, chain);
    side_.join(stream);
    check(cudaGetLastError());
  }

  /// Of the last launch, once its stream is done.
  double pile_up() const { return coherence_.pile_up(); }

  /// Likewise, by the model.
  double error() const {
    const Plan& plan = sort_.sorted().plan;
    return error_.at(pile_up() * cells_per_k(plan.grid, plan.fine));
  }

 private:
  ErrorModel error_;
  Spread spread_;
  SortBuffers sort_;
  Kernels sort_kernels_;
  DeviceBuffer<Complex<float>> cells_;
  CoherenceMeter coherence_;
  SideStream side_;
  Fft fft_;
  Spreading spreading_;
};

/// Runs a pipeline, and a stronger method if the atoms' Bragg peaks might show through its plan.
class CheckedPipeline {
 public:
  CheckedPipeline(const Args& shapes, const Plan& plan, const ladder::Card& card,
                  const Stages& stages)
      : pipeline_(std::make_shared<Pipeline>(shapes, plan, card, stages)),
        enqueue_(stages.launch(std::bind_front(&Pipeline::enqueue, pipeline_))),
        fall_back_(stages.fall_back),
        on_card_{.card = card} {}

  void operator()(const Args& args, Stream stream) {
    if (launches_to_skip_ > 0) {
      --launches_to_skip_;
    } else {
      enqueue_(args, stream);
      check(cudaStreamSynchronize(stream));
      // With an atom that is not finite the error is NaN, and so are the sums by any method.
      if (!(pipeline_->error() > args.tolerance)) return;
      if (!stronger_) stronger_ = fall_back_(args, on_card_, pipeline_->pile_up());
      // A caller's next atoms are mostly like the last, but one odd frame must not slow all the
      // rest.
      constexpr int kSkipped = 15;
      launches_to_skip_ = kSkipped;
    }
    const ladder::Range range("a stronger method");
    stronger_.value()(args, stream);
    if (!stronger_->traits.returns_when_done) check(cudaStreamSynchronize(stream));
  }

 private:
  std::shared_ptr<Pipeline> pipeline_;
  Enqueue enqueue_;
  decltype(Stages::fall_back) fall_back_;
  ladder::Setup on_card_;
  std::optional<Launcher> stronger_;
  int launches_to_skip_ = 0;
};

}  // namespace

Enqueue plain_launch(Kernels kernels) {
  return [kernels](const Args& args, Stream stream) {
    kernels(args, {.stream = stream, .enabled = false});
  };
}

Launcher again_in_double(const Args& shapes, const ladder::Setup& setup, double) {
  return quickest(methods_in_double(shapes, setup), setup);
}

Launcher nufft_tensor(const Args& shapes, const ladder::Setup& setup, const Stages& stages,
                      const Plan& plan) {
  require_countable(shapes.atoms, "atoms");
  const double cell_bytes = static_cast<double>(volume(plan.fine)) * sizeof(Complex<float>);
  require_room(shapes, setup.card, cell_bytes + SortBuffers::bytes(shapes));
  Launcher launcher = CheckedPipeline(shapes, plan, setup.card, stages);
  launcher.traits.returns_when_done = true;
  const auto size = [&](int axis) { return std::to_string(plan.fine[axis]); };
  return launcher.noting("fine grid " + size(0) + " x " + size(1) + " x " + size(2) +
                         (plan.width() == kPreciseWidth ? " with precise terms" : ""));
}

Launcher nufft_tensor(const Args& shapes, const ladder::Setup& setup, const Stages& stages) {
  require_countable(shapes.atoms, "atoms");
  const std::optional<Plan> plan = tensor_plan(shapes);
  if (!plan) throw ladder::Unsupported("its terms cannot meet this tolerance for so many atoms");
  return nufft_tensor(shapes, setup, stages, *plan);
}

std::vector<std::string> with_pipeline(std::vector<std::string> others) {
  others.insert(
      others.end(),
      {"parts/countable.hpp", "parts/device.cuh", "parts/methods.cu", "parts/nufft/bins.hpp",
       "parts/nufft/coherence.cu", "parts/nufft/fast_terms.cuh", "parts/nufft/library_fft.cu",
       "parts/nufft/line_fft.hpp", "parts/nufft/pipeline.cu", "parts/nufft/plan.cpp",
       "parts/nufft/side_stream.cuh", "parts/nufft/sort.cu", "parts/nufft/sort.cuh",
       "parts/nufft/split_half.cuh", "parts/nufft/spread.cuh", "parts/nufft/tensor_plan.cpp",
       "parts/nufft/tile_sum.cuh", "parts/nufft/window.hpp"});
  return others;
}

}  // namespace fourier
