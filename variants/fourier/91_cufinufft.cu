// The library way: cuFINUFFT's type-1 transform in float, after a kernel that scales the
// coordinates and makes the window's phase factors. Setting the points sorts them, so that is timed
// too.
#include <cufinufft.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "variants/fourier/parts/countable.hpp"
#include "variants/fourier/parts/device.cuh"
#include "variants/fourier/parts/nufft/plan.hpp"

namespace fourier {
namespace {

struct Settings {
  int method;
  double upsampling;
  double epsilon;
};

struct Tuning {
  std::int64_t atoms;
  int side;
  double kstep;
  Settings settings;
};

/// For each case, the fastest settings that pass its check on an H100.
constexpr Tuning kTunings[] = {
    {2'000, 50, 0.02, {1, 1.25, 1e-4}},       // post
    {100'000, 100, 0.02, {3, 1.25, 2e-5}},    // typical
    {1'000'000, 100, 0.02, {3, 2, 2e-4}},     // dense, crystal
    {1'000'000, 256, 0.02, {3, 1.25, 2e-5}},  // sparse
    {10'000'000, 100, 0.02, {3, 2, 2e-4}},    // crowded
    {10'000'000, 256, 0.02, {3, 2, 2e-4}},    // max
    {10'000'000, 256, 0.005, {3, 2, 2e-4}},   // clustered
};

Settings choose_settings(const Args& shapes, const ladder::Parameters& knobs) {
  if (knobs.integer("method") != 0) {
    return {static_cast<int>(knobs.integer("method")), knobs.real("upsampling"),
            knobs.real("epsilon")};
  }
  for (const Tuning& tuning : kTunings) {
    if (shapes.atoms == tuning.atoms &&
        std::ranges::count(shapes.grid.values, tuning.side) == kAxes &&
        shapes.kstep[0] == tuning.kstep && shapes.tolerance == 1e-4) {
      return tuning.settings;
    }
  }
  throw ladder::Unsupported(
      "it is tuned for the cases only; `ladder survey` tunes it for any shape, or set method, "
      "upsampling and epsilon");
}

void check_nufft(int status) {
  if (status != 0) throw ladder::Unsupported("cuFINUFFT gave status " + std::to_string(status));
}

/// `angles` is all x, then all y, then all z.
__global__ void scale_atoms(Args args, float* angles, Complex<float>* strengths) {
  const std::int64_t atom = thread_index();
  if (atom >= args.atoms) return;
  const Phases phases = args.phases(atom);
  for (int axis = 0; axis < kAxes; ++axis) {
    angles[axis * args.atoms + atom] = static_cast<float>(2 * kPi * phases.step[axis]);
  }
  const Index centre{args.grid[0] / 2, args.grid[1] / 2, args.grid[2] / 2};
  strengths[atom] = phasor<float>(phases.at(centre)) * static_cast<float>(args.weight(atom));
}

/// Setting the points frees and allocates. This keeps that within the pool, and off the driver.
void keep_pool_memory() {
  int device = 0;
  cudaMemPool_t pool = nullptr;
  std::uint64_t threshold = UINT64_MAX;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetDefaultMemPool(&pool, device));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
}

class Transform {
 public:
  Transform(const Args& shapes, const Settings& settings)
      : angles_(kAxes * shapes.atoms), strengths_(shapes.atoms) {
    keep_pool_memory();
    cufinufft_opts options;
    cufinufft_default_opts(&options);
    options.gpu_method = settings.method;
    options.upsampfac = settings.upsampling;
    options.gpu_stream = stream_.get();
    const std::int64_t modes[] = {shapes.grid[0], shapes.grid[1], shapes.grid[2]};
    cufinufftf_plan plan = nullptr;
    check_nufft(cufinufftf_makeplan(1, kAxes, modes, +1, 1, static_cast<float>(settings.epsilon),
                                    &plan, &options));
    plan_.reset(plan);
    // Its arrays for the points are made on first use, and count toward its memory.
    clear(angles_, stream_.get());
    set_points();
  }

  /// A plan is tied to one stream, so all the work goes there, behind the caller's.
  void operator()(const Args& args, Stream caller) const {
    check(cudaEventRecord(ready_.get(), caller));
    check(cudaStreamWaitEvent(stream_.get(), ready_.get()));
    scale_atoms<<<blocks_for(args.atoms, kBlock), kBlock, 0, stream_.get()>>>(args, angles_.data(),
                                                                              strengths_.data());
    set_points();
    check_nufft(cufinufftf_execute(plan_.get(),
                                   reinterpret_cast<cuFloatComplex*>(strengths_.data()),
                                   reinterpret_cast<cuFloatComplex*>(args.sums)));
    check(cudaStreamSynchronize(stream_.get()));
  }

 private:
  void set_points() const {
    const std::int64_t atoms = strengths_.size();
    float* const x = angles_.data();
    check_nufft(cufinufftf_setpts(plan_.get(), atoms, x, x + atoms, x + 2 * atoms, 0, nullptr,
                                  nullptr, nullptr));
  }

  ladder::OwnedStream stream_ = ladder::make_stream();
  ladder::OwnedEvent ready_ = ladder::make_event(cudaEventDisableTiming);
  DeviceBuffer<float> angles_;
  DeviceBuffer<Complex<float>> strengths_;
  ladder::Owned<std::remove_pointer_t<cufinufftf_plan>, cufinufftf_destroy> plan_;
};

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const Settings settings = choose_settings(shapes, setup.knobs);
  require_countable(shapes.atoms, "atoms");
  const double cells =
      std::pow(settings.upsampling, kAxes) * static_cast<double>(volume(shapes.grid));
  require_countable(std::llround(cells), "fine cells");
  Launcher launcher = Transform(shapes, settings);
  launcher.traits.returns_when_done = true;
  std::ostringstream note;
  note << "method " << settings.method << ", upsampling " << settings.upsampling << ", epsilon "
       << settings.epsilon;
  return launcher.noting(note.str());
}

/// Each method at both upsamplings, from a tolerance that barely passes at 1e-4 to a safe one.
std::vector<ladder::Parameters> tunings() {
  constexpr std::pair<double, double> kAccuracies[] = {
      {1.25, 1e-4}, {1.25, 2e-5}, {2, 2e-4}, {2, 2e-5}};
  std::vector<ladder::Parameters> settings;
  for (const int method : {3, 2, 1}) {
    for (const auto& [upsampling, epsilon] : kAccuracies) {
      settings.push_back({{"method", method}, {"upsampling", upsampling}, {"epsilon", epsilon}});
    }
  }
  return settings;
}

const AddVariant variant(
    {.name = "cufinufft",
     .change = "cuFINUFFT at its fastest setting that passes",
     .kind = ladder::Kind::peer,
     .knobs = {{.name = "method",
                .value = 0,
                .help = "its gpu_method; 0 takes all three settings from the case's tuning",
                .minimum = 0,
                .maximum = 3},
               {.name = "upsampling", .value = 2.0, .help = "its upsampfac: 1.25 or 2"},
               {.name = "epsilon", .value = 1e-5, .help = "its tolerance", .minimum = 0}},
     .cost = exact_cost,
     .tunings = tunings(),
     .sources = {"parts/countable.hpp", "parts/device.cuh"}},
    prepare);

}  // namespace
}  // namespace fourier
