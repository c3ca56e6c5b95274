// kernel_loop reloads a small body at every step, and every block waits for all the others. Here a
// block keeps a brick and its coefficients in registers for the whole run. It exchanges halos with
// its six neighbours only, and updates its interior while they travel. Watch: instructions and
// stalls, on `small`.
#include <cooperative_groups.h>

#include "variants/bioheat/parts/device_run.cuh"
#include "variants/bioheat/parts/halo_exchange.cuh"
#include "variants/bioheat/parts/hottest.cuh"
#include "variants/bioheat/parts/sources.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

/// A thread holds a stack of four voxels along z, and a brick is two stacks high.
constexpr int kSide = 16, kStack = kQuad, kHeight = 2 * kStack;
/// A warp is a row of the lower stacks and the row above it.
constexpr dim3 kBlock(kSide, 2, kSide);
constexpr int kThreads = 2 * kSide * kSide;

/// A brick's exchange buffer has the faces -x, +x, -y, +y, -z, +z, each in two slots.
constexpr int kSideFace = kSide * kHeight, kTopFace = kSide * kSide;
constexpr int kSlot = 4 * kSideFace + 2 * kTopFace, kBrickWords = 2 * kSlot;

/// Hides how a value was made. The compiler would otherwise work it out anew at every step, to save
/// a register that this kernel has to spare.
__device__ int kept_in_register(int value) {
  asm volatile("" : "+r"(value));
  return value;
}
__device__ unsigned* kept_in_register(unsigned* address) {
  asm volatile("" : "+l"(address));
  return address;
}

/// The face that a thread's stack has on the brick's surface along one axis, if it has one.
template <int kValues>
struct HaloFace {
  unsigned* mine = nullptr;
  const unsigned* theirs = nullptr;
  bool open = false;
  /// The share of a difference across the face that a step takes up.
  float coupling[kValues] = {};
  HaloMessage<kValues> incoming = {};

  __device__ void send(const float* rises, int step) const {
    const auto message = HaloMessage<kValues>::pack(rises, step);
    if (open) message.send(mine + step % 2 * kSlot);
  }
  __device__ void receive(int step) {
    if (open) incoming.receive(theirs + step % 2 * kSlot);
  }
  /// 1 while the message of `step` has yet to come.
  __device__ unsigned awaits(int step) const { return incoming.stale(step) & open; }
  __device__ float change(int i, float rise) const { return coupling[i] * (incoming[i] - rise); }
};

/// `side` is -1 or 1, or 0 inside the brick. `place` is the thread's offset within the face.
template <int kAxis, int kValues>
__device__ HaloFace<kValues> halo_face(int side, int place, int3 at, const Coefficients* around,
                                       const Grid& grid, const Body& body, const Tiling& bricks,
                                       unsigned* exchange) {
  constexpr int kFace = kAxis == 2 ? kTopFace : kSideFace;
  const int stride = kAxis == 0 ? 1 : kAxis == 1 ? bricks.along_x : bricks.along_x * bricks.along_y;
  HaloFace<kValues> face;
  face.open = side != 0 && grid.contains(at.x + (kAxis == 0) * side, at.y + (kAxis == 1) * side,
                                         at.z + (kAxis == 2) * side);
  face.mine = kept_in_register(exchange + blockIdx.x * kBrickWords + kAxis * 2 * kSideFace +
                               (side > 0) * kFace + place);
  face.theirs = kept_in_register(face.mine + side * (stride * kBrickWords - kFace));
  for (int i = 0; i < kValues; ++i) {
    const float conductivity = side < 0 ? around[i].before[kAxis] : around[i].after[kAxis];
    if (face.open) {
      face.coupling[i] = around[i].response.gain * body.tables.weights.of[kAxis] * conductivity;
    }
  }
  return face;
}

__device__ int side_of(int position) { return position == 0 ? -1 : position == kSide - 1; }

/// Voxels beyond an outer face hold 0, so the faces towards them must conduct nothing.
__device__ Coefficients insulated(const Body& body, const Grid& grid, int x, int y, int z) {
  Coefficients around = body.tables.look_up(gather(body.labels, grid.padded(), x, y, z));
  if (x == grid.nx - 1) around.after[0] = 0;
  if (y == grid.ny - 1) around.after[1] = 0;
  if (z == grid.nz - 1) around.after[2] = 0;
  return around;
}

__global__ void __launch_bounds__(kThreads, 1)
    step_in_place(StepsInPlace steps, Body body, Tiling bricks, unsigned* exchange) {
  __shared__ Quad<float> stacks[2][kThreads];
  const Grid& grid = steps.step.grid;
  const int x = threadIdx.x, upper = threadIdx.y, y = threadIdx.z;
  const int3 corner = bricks.corner(blockIdx.x);
  const int3 at = make_int3(corner.x + x, corner.y + y, corner.z + upper * kStack);
  const int height = grid.contains(at.x, at.y, at.z) ? grid.nz - at.z : 0;

  for (int i = x + kSide * (upper + 2 * y); i < kBrickWords; i += kThreads) {
    exchange[blockIdx.x * kBrickWords + i] = 0;
  }
  if (at.x + at.y + at.z == 0) steps.clear_hottest();
  Quad<float> rise = {}, heat = {}, base = {}, hottest;
  Coefficients around[kStack] = {};
#pragma unroll
  for (int i = 0; i < kStack; ++i) {
    if (i >= height) continue;
    const std::int64_t voxel = grid.at(at.x, at.y, at.z + i);
    rise[i] = steps.rise(voxel);
    heat[i] = steps.heat(voxel);
    around[i] = insulated(body, grid, at.x, at.y, at.z + i);
    const Stencil<float> bases = gather(steps.step.base, grid, at.x, at.y, at.z + i);
    base[i] = bases.centre;
    if (!steps.whole_run) continue;
    heat[i] = power_into(bases, heat[i], around[i], body.tables.weights) -
              around[i].response.cooling * (base[i] - steps.blood);
  }
  hottest = rise;
  // One barrier across the grid costs less than clearing `exchange` and `hottest` from the host.
  cooperative_groups::this_grid().sync();

  const Coefficients outermost = upper ? around[kStack - 1] : around[0];
  auto x_face = halo_face<0, kStack>(side_of(x), (2 * y + upper) * kStack, at, around, grid, body,
                                     bricks, exchange);
  auto y_face = halo_face<1, kStack>(side_of(y), (upper * kSide + x) * kStack, at, around, grid,
                                     body, bricks, exchange);
  auto z_face = halo_face<2, 1>(upper ? 1 : -1, y * kSide + x,
                                make_int3(at.x, at.y, at.z + upper * (kStack - 1)), &outermost,
                                grid, body, bricks, exchange);

  // Within the brick, a voxel on the surface is its own neighbour.
  const int me = x + kSide * (upper + 2 * y);
  const int west = kept_in_register(me - (x > 0)), east = kept_in_register(me + (x < kSide - 1));
  const int south = kept_in_register(me - (y > 0) * 2 * kSide);
  const int north = kept_in_register(me + (y < kSide - 1) * 2 * kSide);

  const auto take_step = [&](int phase) {
    const float outer = upper ? rise[kStack - 1] : rise[0];
    x_face.send(rise.values, phase);
    y_face.send(rise.values, phase);
    z_face.send(&outer, phase);

    Quad<float>* const shared = stacks[phase % 2];
    shared[me] = rise;
    const float inner =
        __shfl_xor_sync(ladder::kFullWarp, upper ? rise[0] : rise[kStack - 1], kSide);
    __syncthreads();
    const Quad<float> w = shared[west], e = shared[east], s = shared[south], n = shared[north];
    Quad<float> next;
    for (int i = 0; i < kStack; ++i) {
      const float below = i > 0 ? rise[i - 1] : upper ? inner : outer;
      const float above = i < kStack - 1 ? rise[i + 1] : upper ? outer : inner;
      next[i] = advance({rise[i], {w[i], s[i], below}, {e[i], n[i], above}}, heat[i], around[i],
                        body.tables.weights);
    }

    do {
      x_face.receive(phase);
      y_face.receive(phase);
      z_face.receive(phase);
    } while (x_face.awaits(phase) | y_face.awaits(phase) | z_face.awaits(phase));
    const float along_z = z_face.change(0, outer);
    next[0] += upper ? 0 : along_z;
    next[kStack - 1] += upper ? along_z : 0;
    for (int i = 0; i < kStack; ++i) {
      rise[i] = next[i] + x_face.change(i, rise[i]) + y_face.change(i, rise[i]);
      hottest[i] = fmaxf(hottest[i], rise[i]);
    }
  };
  // Unrolled so that slots and sequence bits are constants.
  for (int left = steps.count; left > 0; left -= kSequencePeriod) {
#pragma unroll
    for (int phase = 0; phase < kSequencePeriod; ++phase) {
      if (phase < left) take_step(phase);
    }
  }

  float peak = -INFINITY;
#pragma unroll
  for (int i = 0; i < kStack; ++i) {
    if (i >= height) continue;
    const std::int64_t voxel = grid.at(at.x, at.y, at.z + i);
    steps.store(voxel, rise[i], base[i]);
    peak = fmaxf(peak, base[i] + hottest[i]);
  }
  report_hottest(steps.step, peak);
}

Tiling bricks_of(const Grid& grid) { return {grid, {kSide, kSide, kHeight}}; }

const AddVariant variant({.name = "resident_bricks",
                          .parent = "kernel_loop",
                          .change = "the body stays in registers; blocks exchange halos",
                          .techniques = {"kernel_loop", "on_chip"},
                          .contender = true,
                          .sources = with_device_run({"parts/halo_exchange.cuh"})},
                         resident_bricks);

}  // namespace

double bricks_fill(const Grid& grid, const ladder::Card& card) {
  return static_cast<double>(bricks_of(grid).count) / card.multiprocessors;
}

Launcher resident_bricks(const Args& shapes, const ladder::Setup& setup) {
  if (bricks_fill(shapes.grid, setup.card) > 1) {
    throw ladder::Unsupported("the body does not fit in the card's registers");
  }
  const Tiling bricks = bricks_of(shapes.grid);
  return [bricks, run = DeviceRun::opening(shapes, setup, Layout::packed(shapes.grid)),
          body = DeviceBody(shapes),
          exchange = ladder::DeviceBuffer<unsigned>(bricks.count * kBrickWords)](const Args& args,
                                                                                 Stream stream) {
    run.run_in_place(args, stream, [&](const StepsInPlace& steps) {
      launch_cooperative(step_in_place, bricks.count, kBlock, 0, stream, steps, body.get(), bricks,
                         exchange.data());
    });
  };
}

}  // namespace bioheat
