// `register_tile` idles the threads past the end of a row, and with few steps its table of F costs
// as much traffic as the output. Here blocks run on across the ends of rows, and a thread computes
// its own F. Watch: active threads per instruction, and DRAM bytes.
#include "variants/teukolsky/parts/device.cuh"
#include "variants/teukolsky/parts/factors.hpp"
#include "variants/teukolsky/parts/strips.hpp"
#include "variants/teukolsky/parts/top_variants.hpp"

namespace teukolsky {
namespace {

/// Small blocks spread the few threads over many multiprocessors.
constexpr int kStepBlock = 32;

/// What the threads of one strip share.
struct StagedStrip {
  RowTerms<double> terms[kMaxStripSteps][kStripAngles];
  double rp[kMaxStripSteps];
  /// a cos(th).
  double ac[kStripAngles];
};
static_assert(Strips::kMostPerBlock * sizeof(StagedStrip) <= 48 << 10);

__global__ void tabulate_steps(Args args, Step<double>* steps) {
  const std::int64_t s = thread_index();
  if (s < args.steps) steps[s] = make_step(args.constants, args.orbit[s]);
}

__global__ void __launch_bounds__(kFlatBlock, 4)
    write_strips(Args args, Strips strips, const Step<double>* steps, const Value* radial_factors) {
  extern __shared__ StagedStrip staged[];
  const int thread = threadIdx.x;
  const std::int64_t start = std::int64_t{blockIdx.x} * strips.width, first_strip = start / args.nr;

  // The block computes the terms of every row in the strips that it reaches.
  const auto reached = static_cast<int>((start + strips.width - 1) / args.nr - first_strip) + 1;
  for (int row = thread; row < reached * strips.steps * kStripAngles; row += kFlatBlock) {
    const int j = row % kStripAngles, s = row / kStripAngles % strips.steps;
    const int local = row / kStripAngles / strips.steps;
    const std::int64_t step = strips.first_step(first_strip + local) + s;
    const std::int64_t angle = strips.first_angle(first_strip + local) + j;
    if (step >= args.steps || angle >= args.nth) continue;
    staged[local].terms[s][j] = row_terms(args.constants, steps[step], args.th[angle]);
    if (j == 0) staged[local].rp[s] = steps[step].rp;
    if (s == 0) staged[local].ac[j] = args.constants.a * std::cos(args.th[angle]);
  }
  __syncthreads();

  const std::int64_t strip = (start + thread) / args.nr, radius = (start + thread) % args.nr;
  if (thread >= strips.width || strip >= strips.count) return;
  const StagedStrip& mine = staged[strip - first_strip];
  const std::int64_t first_step = strips.first_step(strip), first_angle = strips.first_angle(strip);
  const std::int64_t angles_left = args.nth - first_angle, steps_left = args.steps - first_step;

  const double r = args.r[args.first_radius() + radius];
  const Value radial = radial_factors[args.first_radius() + radius];
  // The loops over angles have a constant length, so they unroll and F stays in registers.
  Value field[kStripAngles] = {};
  for (int j = 0; j < kStripAngles; ++j) {
    if (j < angles_left) field[j] = field_factor(args.constants, radial, r, mine.ac[j]);
  }

  Value* out = args.row(first_step, first_angle) + radius;
  for (int s = 0; s < strips.steps && s < steps_left; ++s, out += args.points_per_step()) {
    const Gaussian<double> g = gaussian(r - mine.rp[s], strips.over_wr);
    for (int j = 0; j < kStripAngles; ++j) {
      if (j < angles_left) out[j * args.nr] = field[j] * mine.terms[s][j].sum(g);
    }
  }
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return flat_tiles(shapes, static_cast<int>(setup.knobs.integer("strip_steps")));
}

const AddVariant variant({.name = "flat_tiles",
                          .parent = "register_tile",
                          .change = "blocks run on across rows; no table of F",
                          .techniques = {"coalesced", "on_chip"},
                          .contender = true,
                          .knobs = {{.name = "strip_steps",
                                     .value = kStepsPerTile,
                                     .help = "the most time steps that a thread writes",
                                     .minimum = 1,
                                     .maximum = kMaxStripSteps}},
                          .sources = {"parts/factors.hpp", "parts/strips.hpp"}},
                         prepare);

}  // namespace

Launcher flat_tiles(const Args& shapes, int steps_per_tile) {
  const Strips strips(shapes, steps_per_tile);
  return
      [strips, blocks = ladder::blocks_for(strips.count * shapes.nr, strips.width),
       radial = ladder::DeviceBuffer<Value>(radial_table(shapes)),
       steps = ladder::DeviceBuffer<Step<double>>(shapes.steps)](const Args& args, Stream stream) {
        tabulate_steps<<<ladder::blocks_for(args.steps, kStepBlock), kStepBlock, 0, stream>>>(
            args, steps.data());
        write_strips<<<blocks, kFlatBlock, strips.per_block * sizeof(StagedStrip), stream>>>(
            args, strips, steps.data(), radial.data());
      };
}

ladder::StreamingWork flat_tiles_work(const Args& shapes) {
  const Strips strips(shapes, kStepsPerTile);
  return source_work(shapes, shapes.steps * shapes.nth,
                     ladder::ceil_div(strips.count * shapes.nr, strips.width),
                     strips.steps * std::min<std::int64_t>(kStripAngles, shapes.nth));
}

}  // namespace teukolsky
