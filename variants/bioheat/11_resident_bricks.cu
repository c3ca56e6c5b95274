// kernel_loop reloads a small body at every step, and every block waits for all the others. Here a
// block keeps a brick and its coefficients in registers for the whole run. It trades only its
// faces, and works on the inside while they travel. Watch: instructions and stalls, on `small`.
#include "variants/bioheat/parts/device_run.cuh"
#include "variants/bioheat/parts/letters.cuh"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

/// A thread holds a stack of four voxels along z, and a brick is two stacks high.
constexpr int kSide = 16, kStack = kQuad, kHeight = 2 * kStack;
/// A warp is a row of the lower stacks and the row above it.
constexpr dim3 kBlock(kSide, 2, kSide);
constexpr int kThreads = 2 * kSide * kSide;

/// A brick's mailbox has the faces -x, +x, -y, +y, -z, +z, each in two slots.
constexpr int kWall = kSide * kHeight, kFloor = kSide * kSide;
constexpr int kSlot = 4 * kWall + 2 * kFloor, kMailbox = 2 * kSlot;

/// Hides how a value was made. The compiler would otherwise work it out anew at every step, to save
/// a register that this kernel has to spare.
__device__ int pinned(int value) {
  asm volatile("" : "+r"(value));
  return value;
}
__device__ unsigned* pinned(unsigned* address) {
  asm volatile("" : "+l"(address));
  return address;
}

/// The face that a thread's stack has on the brick's surface along one axis, if it has one.
template <int kValues>
struct Border {
  unsigned* mine = nullptr;
  const unsigned* theirs = nullptr;
  bool open = false;
  /// The share of a difference across the face that a step takes up.
  float pull[kValues] = {};
  Letter<kValues> received = {};

  __device__ void send(const float* rises, int step) const {
    const auto letter = Letter<kValues>::stamped(rises, step);
    if (open) letter.post(mine + step % 2 * kSlot);
  }
  __device__ void fetch(int step) {
    if (open) received.fetch(theirs + step % 2 * kSlot);
  }
  /// 1 while the letter of `step` has yet to come.
  __device__ unsigned awaits(int step) const { return received.stale(step) & open; }
  __device__ float change(int i, float rise) const { return pull[i] * (received[i] - rise); }
};

/// `side` is -1 or 1, or 0 inside the brick. `place` is the thread's offset within the face.
template <int kAxis, int kValues>
__device__ Border<kValues> border_of(int side, int place, int3 at, const Coefficients* around,
                                     const Grid& grid, const Body& body, const Tiling& bricks,
                                     unsigned* mail) {
  constexpr int kFace = kAxis == 2 ? kFloor : kWall;
  const int stride = kAxis == 0 ? 1 : kAxis == 1 ? bricks.along_x : bricks.along_x * bricks.along_y;
  Border<kValues> border;
  border.open = side != 0 && grid.contains(at.x + (kAxis == 0) * side, at.y + (kAxis == 1) * side,
                                           at.z + (kAxis == 2) * side);
  border.mine =
      pinned(mail + blockIdx.x * kMailbox + kAxis * 2 * kWall + (side > 0) * kFace + place);
  border.theirs = pinned(border.mine + side * (stride * kMailbox - kFace));
  for (int i = 0; i < kValues; ++i) {
    const float face = side < 0 ? around[i].before[kAxis] : around[i].after[kAxis];
    if (border.open)
      border.pull[i] = around[i].response.gain * body.tables.weights.of[kAxis] * face;
  }
  return border;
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
    step_in_place(StepsInPlace steps, Body body, Tiling bricks, unsigned* mail) {
  __shared__ Quad<float> stacks[2][kThreads];
  const Grid& grid = steps.step.grid;
  const int x = threadIdx.x, upper = threadIdx.y, y = threadIdx.z;
  const int3 corner = bricks.corner(blockIdx.x);
  const int3 at = make_int3(corner.x + x, corner.y + y, corner.z + upper * kStack);
  const int height = grid.contains(at.x, at.y, at.z) ? grid.nz - at.z : 0;

  Quad<float> rise = {}, heat = {}, hottest;
  Coefficients around[kStack] = {};
#pragma unroll
  for (int i = 0; i < kStack; ++i) {
    if (i >= height) continue;
    const std::int64_t voxel = grid.at(at.x, at.y, at.z + i);
    rise[i] = steps.rise(voxel);
    heat[i] = steps.heat(voxel);
    around[i] = insulated(body, grid, at.x, at.y, at.z + i);
  }
  hottest = rise;

  const Coefficients outermost = upper ? around[kStack - 1] : around[0];
  auto x_wall = border_of<0, kStack>(side_of(x), (2 * y + upper) * kStack, at, around, grid, body,
                                     bricks, mail);
  auto y_wall = border_of<1, kStack>(side_of(y), (upper * kSide + x) * kStack, at, around, grid,
                                     body, bricks, mail);
  auto z_wall = border_of<2, 1>(upper ? 1 : -1, y * kSide + x,
                                make_int3(at.x, at.y, at.z + upper * (kStack - 1)), &outermost,
                                grid, body, bricks, mail);

  // Within the brick, a voxel on the surface is its own neighbour.
  const int me = x + kSide * (upper + 2 * y);
  const int west = pinned(me - (x > 0)), east = pinned(me + (x < kSide - 1));
  const int south = pinned(me - (y > 0) * 2 * kSide);
  const int north = pinned(me + (y < kSide - 1) * 2 * kSide);

  const auto take_step = [&](int phase) {
    const float outer = upper ? rise[kStack - 1] : rise[0];
    x_wall.send(rise.values, phase);
    y_wall.send(rise.values, phase);
    z_wall.send(&outer, phase);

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
      x_wall.fetch(phase);
      y_wall.fetch(phase);
      z_wall.fetch(phase);
    } while (x_wall.awaits(phase) | y_wall.awaits(phase) | z_wall.awaits(phase));
    const float along_z = z_wall.change(0, outer);
    next[0] += upper ? 0 : along_z;
    next[kStack - 1] += upper ? along_z : 0;
    for (int i = 0; i < kStack; ++i) {
      rise[i] = next[i] + x_wall.change(i, rise[i]) + y_wall.change(i, rise[i]);
      hottest[i] = fmaxf(hottest[i], rise[i]);
    }
  };
  // Unrolled so that slots and stamps are constants.
  for (int left = steps.count; left > 0; left -= kStampPeriod) {
#pragma unroll
    for (int phase = 0; phase < kStampPeriod; ++phase) {
      if (phase < left) take_step(phase);
    }
  }

  float peak = -INFINITY;
#pragma unroll
  for (int i = 0; i < kStack; ++i) {
    if (i >= height) continue;
    const std::int64_t voxel = grid.at(at.x, at.y, at.z + i);
    steps.store(voxel, rise[i]);
    peak = fmaxf(peak, hottest[i] + steps.step.base_at(voxel));
  }
  steps.step.report(peak);
}

Tiling bricks_of(const Grid& grid) { return {grid, {kSide, kSide, kHeight}}; }

const AddVariant variant({.name = "resident_bricks",
                          .parent = "kernel_loop",
                          .change = "the body stays in registers; blocks trade faces",
                          .techniques = {"kernel_loop", "on_chip"},
                          .contender = true},
                         resident_bricks);

}  // namespace

double bricks_fill(const Grid& grid, const ladder::Card& card) {
  return static_cast<double>(bricks_of(grid).count) / resident_blocks(step_in_place, kBlock, card);
}

Launcher resident_bricks(const Args& shapes, const ladder::Setup& setup) {
  if (bricks_fill(shapes.grid, setup.card) > 1) {
    throw ladder::Unsupported("the body does not fit in the card's registers");
  }
  const Tiling bricks = bricks_of(shapes.grid);
  return [bricks, run = DeviceRun::packed(shapes, setup), body = DeviceBody(shapes),
          mail = ladder::DeviceBuffer<unsigned>(bricks.count * kMailbox)](const Args& args,
                                                                          Stream stream) {
    run.run_in_place(args, stream, [&](const StepsInPlace& steps) {
      if (!is_long(args)) clear_hottest(steps.step, stream);
      ladder::check(cudaMemsetAsync(mail.data(), 0, mail.bytes(), stream));
      launch_together(step_in_place, bricks.count, kBlock, 0, stream, steps, body.get(), bricks,
                      mail.data());
    });
  };
}

}  // namespace bioheat
