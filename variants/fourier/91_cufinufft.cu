// The library way: cuFINUFFT's type-1 transform in float, after a kernel that scales the
// coordinates and makes the window's phase factors. Setting the points sorts them, so that is timed
// too.
#include <cufinufft.h>

#include <algorithm>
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
  int sort;
  int bin;
};

Settings choose_settings(const ladder::Parameters& knobs) {
  if (knobs.integer("method") == 0) {
    throw ladder::Unsupported(
        "no one setting is fair to it: run `tune --peers --out FILE`, and add --tuned FILE");
  }
  return {static_cast<int>(knobs.integer("method")), knobs.real("upsampling"),
          knobs.real("epsilon"), static_cast<int>(knobs.integer("sort")),
          static_cast<int>(knobs.integer("bin"))};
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
    options.gpu_sort = settings.sort;
    if (settings.bin > 0)
      options.gpu_binsizex = options.gpu_binsizey = options.gpu_binsizez = settings.bin;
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
  const Settings settings = choose_settings(setup.knobs);
  require_countable(shapes.atoms, "atoms");
  const double cells =
      std::pow(settings.upsampling, kAxes) * static_cast<double>(volume(shapes.grid));
  require_countable(std::llround(cells), "fine cells");
  Launcher launcher = Transform(shapes, settings);
  launcher.traits.returns_when_done = true;
  return launcher;
}

const AddVariant variant(
    {.name = "cufinufft",
     .change = "cuFINUFFT at its fastest setting that passes",
     .kind = ladder::Kind::peer,
     .knobs = {{.name = "method",
                .value = 0,
                .help = "its gpu_method; 0 until it is tuned",
                .minimum = 0,
                .maximum = 3,
                .values = {3, 2, 1}},
               {.name = "upsampling", .value = 2.0, .help = "its upsampfac: 1.25 or 2"},
               {.name = "epsilon", .value = 1e-5, .help = "its tolerance", .minimum = 0},
               {.name = "sort",
                .value = 1,
                .help = "its gpu_sort, for method 1",
                .minimum = 0,
                .maximum = 1,
                .values = {1, 0}},
               {.name = "bin",
                .value = 0,
                .help = "the side of its bins; 0 leaves that to it",
                .minimum = 0,
                .maximum = 64,
                .values = {0, 4, 8}}},
     .cost = exact_cost,
     // At each upsampling, a tolerance that barely passes at 1e-4, and a safe one.
     .tunings = {{{"upsampling", 1.25}, {"epsilon", 1e-4}},
                 {{"upsampling", 1.25}, {"epsilon", 2e-5}},
                 {{"upsampling", 2.0}, {"epsilon", 2e-4}},
                 {{"upsampling", 2.0}, {"epsilon", 2e-5}}},
     .sources = {"parts/countable.hpp", "parts/device.cuh"},
     .constraint =
         [](const ladder::Parameters& all) {
           return all.integer("sort") == 1 ||
                  (all.integer("method") == 1 && all.integer("bin") == 0);
         }},
    prepare);

}  // namespace
}  // namespace fourier
