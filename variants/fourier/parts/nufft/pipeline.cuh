// The NUFFT in float32 as a pipeline: sort the atoms, spread them over the fine grid, transform it.
// Each of the steps 09 to 14 replaces one stage, and takes the others from the steps before it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ladder/chain.cuh"
#include "ladder/choice.hpp"
#include "variants/fourier/parts/device.cuh"
#include "variants/fourier/parts/nufft/plan.hpp"

namespace fourier {

// Until `chained`, Chain::launch is a plain launch, and await_previous_kernel has nothing to wait
// for.
using ladder::await_previous_kernel;
using ladder::Chain;

struct Sorted;
struct Spreading;

/// Launches some kernels, one after another.
using Kernels = std::function<void(const Args&, Chain)>;
/// Puts a whole call's work on a stream.
using Enqueue = std::function<void(const Args&, Stream)>;

struct Spread {
  /// The sort lists each bin with more than `crowd` atoms, in pieces of at most `piece_size`.
  int crowd;
  int piece_size;
  std::function<void(const Spreading&, Chain)> enqueue;
  /// Optional work that does not need the sorted atoms. It runs on a second stream.
  std::function<void(const Spreading&, Stream)> during_sort = {};
};

struct Fft {
  /// The layout of the FineGrid that it reads.
  bool tiled;
  /// Overwrites `cells`. The sums are multiplied by `*scale`, in device memory.
  std::function<void(Complex<float>* cells, Complex<float>* sums, const float* scale, Chain)>
      enqueue;
};

/// Launches the kernels one by one, each to start when the one before has ended.
Enqueue plain_launch(Kernels kernels);

/// For atoms that turn out to pile up too much for a plan. This sums them again in double.
Launcher again_in_double(const Args& shapes, const ladder::Setup& setup, double pile_up);

/// The functions that prepare each stage.
struct Stages {
  Kernels (*sort)(const Args& shapes, const Sorted&, const ladder::Card&);
  std::function<Spread(const Args& shapes, const Plan&, const ladder::Card&)> spread;
  /// The sums are to be divided by `gain`.
  Fft (*fft)(const Plan&, double gain, const ladder::Card&);
  Enqueue (*launch)(Kernels) = plain_launch;
  decltype(&again_in_double) fall_back = again_in_double;
};

Launcher nufft_tensor(const Args& shapes, const ladder::Setup& setup, const Stages& stages,
                      const Plan& plan);

/// With the plan for fast terms. Throws Unsupported for a tolerance that they cannot serve.
Launcher nufft_tensor(const Args& shapes, const ladder::Setup& setup, const Stages& stages);

/// For VariantInfo::sources: `others`, and then the files that every pipeline runs.
std::vector<std::string> with_pipeline(std::vector<std::string> others);

}  // namespace fourier
