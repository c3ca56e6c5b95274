#include "variants/bioheat/parts/cpu_run.hpp"

#include "variants/bioheat/parts/model.hpp"

namespace bioheat {
namespace {

class CpuRun {
 public:
  CpuRun(const Args& shapes, const ladder::Setup& setup, bool parallel,
         std::function<float(const CpuStep&)> step)
      : model_(shapes),
        parallel_(parallel),
        step_(std::move(step)),
        progress_(setup.progress),
        scratch_(ladder::type_of<float>, {3, shapes.grid.size()}) {}

  void operator()(const Args& args, Stream) const {
    const std::int64_t size = args.grid.size();
    float *now = args.temperature, *next = scratch_.view<float>().data, *heat = next + size;
    float* const base = heat + size;
    float hottest = start(args, base, now), hottest_base = hottest;

    for (std::int64_t done = 0; done < args.steps; ++done) {
      if (done % kStepsPerBase == 0) {
        rebase(args, base, now, heat);
        hottest_base = hottest;
      }
      hottest = std::max(
          hottest, step_({args.grid, args.labels, heat, now, next, base, hottest - hottest_base}));
      std::swap(now, next);
      if (progress_) progress_(static_cast<double>(done + 1) / static_cast<double>(args.steps));
    }
#pragma omp parallel for if (parallel_)
    for (std::int64_t i = 0; i < size; ++i) args.temperature[i] = base[i] + now[i];
    *args.hottest = hottest;
  }

 private:
  /// Returns the highest temperature.
  float start(const Args& args, float* base, float* rise) const {
    const std::int64_t size = args.grid.size();
    float hottest = -INFINITY;
#pragma omp parallel for simd reduction(max : hottest) if (parallel : parallel_)
    for (std::int64_t i = 0; i < size; ++i) {
      base[i] = args.start[i];
      rise[i] = 0;
      hottest = std::max(hottest, base[i]);
    }
    return hottest;
  }

  void rebase(const Args& args, float* base, float* change, float* heat) const {
    const Grid& grid = args.grid;
    const PowerBalance balance =
        model_.balance(model_.exact_faces.data(), model_.exact_coolings.data());
#pragma omp parallel if (parallel_)
    {
#pragma omp for
      for (std::int64_t i = 0; i < grid.size(); ++i) fold(base[i], change[i]);
#pragma omp for
      for (std::int64_t row = 0; row < grid.rows(); ++row) {
        const auto y = static_cast<int>(row % grid.ny), z = static_cast<int>(row / grid.ny);
        for (int x = 0; x < grid.nx; ++x) {
          const std::int64_t i = grid.at(x, y, z);
          heat[i] =
              balance.imbalance(gather(base, grid, x, y, z), gather(args.labels, grid, x, y, z),
                                args.source[i], args.sink[i]);
        }
      }
    }
  }

  Model model_;
  bool parallel_;
  std::function<float(const CpuStep&)> step_;
  std::function<void(double)> progress_;
  ladder::Array scratch_;
};

}  // namespace

Launcher run_on_cpu(const Args& shapes, const ladder::Setup& setup, bool parallel,
                    std::function<float(const CpuStep&)> step) {
  return CpuRun(shapes, setup, parallel, std::move(step));
}

}  // namespace bioheat
