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
      spreading_.windows[axis] = FastWindow::from(plan.windows[axis]);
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

  /// The error of the last launch, by the model. Valid once its stream is done.
  double error() const { return error_.at(coherence_.read(sort_.sorted().plan)); }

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

}  // namespace

Enqueue plain_launch(Kernels kernels) {
  return [kernels](const Args& args, Stream stream) {
    kernels(args, {.stream = stream, .enabled = false});
  };
}

Launcher nufft_tensor(const Args& shapes, const ladder::Setup& setup, const Stages& stages) {
  require_countable(shapes.atoms, "atoms");
  const std::optional<Plan> plan = tensor_plan(shapes);
  if (!plan) throw ladder::Unsupported("float32 cannot meet this tolerance for so many atoms");
  const double cell_bytes = static_cast<double>(volume(plan->fine)) * sizeof(Complex<float>);
  require_room(shapes, setup.card, cell_bytes + SortBuffers::bytes(shapes));

  const auto pipeline = std::make_shared<Pipeline>(shapes, *plan, setup.card, stages);
  const Enqueue enqueue =
      stages.launch([pipeline](const Args& args, Chain chain) { pipeline->enqueue(args, chain); });
  Launcher launcher = [pipeline, enqueue, on_card = ladder::Setup{.card = setup.card},
                       in_double = std::optional<Launcher>()](const Args& args,
                                                              Stream stream) mutable {
    enqueue(args, stream);
    check(cudaStreamSynchronize(stream));
    if (pipeline->error() <= args.tolerance) return;

    // These atoms may have Bragg peaks strong enough to show through the plan, or through float32.
    const ladder::Range range("again in double");
    if (!in_double) in_double = quickest(methods_in_double(args, on_card), on_card);
    (*in_double)(args, stream);
    check(cudaStreamSynchronize(stream));
  };
  launcher.traits.returns_when_done = true;
  const auto size = [&](int axis) { return std::to_string(plan->fine[axis]); };
  return launcher.noting("fine grid " + size(0) + " x " + size(1) + " x " + size(2));
}

std::vector<std::string> with_pipeline(std::vector<std::string> others) {
  others.insert(
      others.end(),
      {"parts/countable.hpp", "parts/device.cuh", "parts/methods.cu", "parts/nufft/bins.hpp",
       "parts/nufft/coherence.cu", "parts/nufft/library_fft.cu", "parts/nufft/line_fft.hpp",
       "parts/nufft/pipeline.cu", "parts/nufft/plan.cpp", "parts/nufft/side_stream.cuh",
       "parts/nufft/sort.cu", "parts/nufft/sort.cuh", "parts/nufft/split_half.cuh",
       "parts/nufft/spread.cuh", "parts/nufft/tensor_plan.cpp", "parts/nufft/tile_sum.cuh",
       "parts/nufft/window.hpp"});
  return others;
}

}  // namespace fourier
