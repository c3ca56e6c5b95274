// Table look-ups keep cpu_serial scalar. Here each voxel's thermal resistance is stored once, so
// that a face is an addition and a division, which vectorise; all cores share the rows.
#include "variants/bioheat/parts/cpu_run.hpp"
#include "variants/bioheat/parts/model.hpp"
#include "variants/bioheat/parts/solvers.hpp"

namespace bioheat {
namespace {

/// Below this many voxels, waking the other threads takes longer than a step.
constexpr std::int64_t kParallelFrom = 1 << 14;
/// Rows are worked in pieces whose partial results stay in L1.
constexpr int kPiece = 512;

struct Medium {
  const float* resistance;
  const Response* responses;
  AxisWeights weights;
};

float highest_sum(const float* change, const float* base, int count) {
  float highest = -INFINITY;
#pragma omp simd reduction(max : highest)
  for (int i = 0; i < count; ++i) {
    const float sum = change[i] + base[i];
    highest = sum > highest ? sum : highest;
  }
  return highest;
}

/// Updates `count` voxels of a row, from `x` on.
float step_piece(const CpuStep& step, const Medium& medium, int x, int y, int z, int count) {
  const Grid& grid = step.grid;
  const std::int64_t first = grid.at(x, y, z);
  const float *rise = step.now + first, *resistance = medium.resistance + first;
  const auto inflow = [&](std::int64_t i, int offset) {
    return (rise[i + offset] - rise[i]) / (resistance[i] + resistance[i + offset]);
  };

  // leftward[i] flows from voxel i to the one before it. Each serves two voxels.
  float leftward[kPiece + 1];
  leftward[0] = x > 0 ? inflow(-1, 1) : 0;
  leftward[count] = x + count < grid.nx ? inflow(count - 1, 1) : 0;
#pragma omp simd
  for (int i = 1; i < count; ++i) leftward[i] = inflow(i - 1, 1);

  Response responses[kPiece];
  const std::uint8_t* labels = step.labels + first;
  for (int i = 0; i < count; ++i) responses[i] = medium.responses[labels[i]];

  const int south = y > 0 ? -grid.pitch : 0, north = y < grid.ny - 1 ? grid.pitch : 0;
  const int below = z > 0 ? -grid.plane() : 0, above = z < grid.nz - 1 ? grid.plane() : 0;
  const float along_y = medium.weights.of[1], along_z = medium.weights.of[2];
  const float* heat = step.heat + first;
  float* next = step.next + first;
  float hottest = -INFINITY;
#pragma omp simd reduction(max : hottest)
  for (int i = 0; i < count; ++i) {
    const float power = heat[i] + (leftward[i + 1] - leftward[i]) +
                        along_y * (inflow(i, south) + inflow(i, north)) +
                        along_z * (inflow(i, below) + inflow(i, above));
    const float advanced = responses[i].advance(rise[i], power);
    next[i] = advanced;
    hottest = advanced > hottest ? advanced : hottest;
  }
  return hottest > step.margin ? highest_sum(next, step.base + first, count) : -INFINITY;
}

float step_rows(const CpuStep& step, const Medium& medium) {
  const Grid& grid = step.grid;
  float hottest = -INFINITY;
  // The 64-bit z makes OpenMP count the three loops together in 64 bits.
#pragma omp parallel for collapse(3) reduction(max : hottest) if (grid.size() >= kParallelFrom)
  for (std::int64_t z = 0; z < grid.nz; ++z) {
    for (int y = 0; y < grid.ny; ++y) {
      for (int x = 0; x < grid.nx; x += kPiece) {
        const int count = std::min(kPiece, grid.nx - x);
        hottest = std::max(hottest, step_piece(step, medium, x, y, static_cast<int>(z), count));
      }
    }
  }
  return hottest;
}

const AddVariant variant({.name = "cpu_threads",
                          .parent = "cpu_serial",
                          .change = "all cores, vector instructions",
                          .place = ladder::Place::cpu,
                          .sources = {"parts/cpu_run.cpp", "parts/model.cpp", "parts/model.hpp",
                                      "parts/rebasing.hpp"}},
                         cpu_threads);

}  // namespace

Launcher cpu_threads(const Args& shapes, const ladder::Setup& setup) {
  const Model model(shapes);
  const ladder::Array resistances(ladder::type_of<float>, {shapes.grid.size()});
  const auto resistance = resistances.view<float>();
#pragma omp parallel for
  for (std::int64_t i = 0; i < resistance.size; ++i) {
    resistance[i] = model.resistances[shapes.labels[i]];
  }
  return run_on_cpu(shapes, setup, resistance.size >= kParallelFrom, [=](const CpuStep& step) {
    return step_rows(step, {resistances.view<const float>().data, model.responses.data(),
                            model.relative_weights()});
  });
}

double cpu_seconds(const Args& shapes) {
  // On one core, since only a body too small for more can be quicker on the CPU.
  constexpr double kSecondsPerUpdate = 3e-9;
  return kSecondsPerUpdate * static_cast<double>(shapes.grid.size()) *
         static_cast<double>(shapes.steps + 1);
}

}  // namespace bioheat
