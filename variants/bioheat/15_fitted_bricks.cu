// resident_bricks has one shape of brick, so a thin or odd body leaves most of each brick empty and
// soon runs out of multiprocessors. Here the bricks are cut to fit the body, hold up to four times
// as much, and keep their halo of ghost cells in shared memory. A tiny body is one brick, which
// waits for nobody. Watch: `ladder survey`, since `small` suits the parent exactly.
#include <cooperative_groups.h>

#include <cfloat>

#include "ladder/kernel_tools.cuh"
#include "variants/bioheat/parts/device_run.cuh"
#include "variants/bioheat/parts/halo_exchange.cuh"
#include "variants/bioheat/parts/hottest.cuh"
#include "variants/bioheat/parts/sources.hpp"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

using Stack = Quad<float>;

/// Where the caller has the voxels of a stack, of which `count` are in the body.
struct StackVoxels {
  /// Past the body it is some other voxel. A branch would make each load wait for the last.
  __device__ std::int64_t operator[](int e) const { return first + (e < count ? e * stride : 0); }

  std::int64_t first;
  /// At most kMaxPlaneSize, so three of them fit an int.
  int stride;
  int count;
};

/// This block's brick. A place in it counts stacks, and is -1 or a whole side in the halo.
class Brick {
 public:
  __device__ Brick(const BrickShape& shape, const Layout& layout) : shape_(shape), layout_(layout) {
    const int3 brick = unravel(blockIdx.x, shape.counts);
    corner_ = {brick.x * shape.sides[0], brick.y * shape.sides[1], brick.z * shape.sides[2]};
  }

  __device__ int3 place(int stack) const { return unravel(stack, shape_.sides); }

  __device__ int slot(int3 place) const {
    return place.x + 1 + shape_.row() * (place.y + 1) + shape_.sheet() * (place.z + 1);
  }

  /// A brick's exchange buffer has a copy of its slots for even steps and one for odd.
  __device__ int exchange_start(int bricks_on = 0) const {
    return (blockIdx.x + bricks_on) * 2 * shape_.slots();
  }

  __device__ bool faces_another(int3 place) const {
    const auto along = [&](int axis, int at) {
      return shape_.counts[axis] > 1 && (at == 0 || at == shape_.sides[axis] - 1);
    };
    return along(0, place.x) || along(1, place.y) || along(2, place.z);
  }

  __device__ StackVoxels voxels(int3 place) const {
    const auto [x, y, z] = first_voxel(place);
    const bool inside = layout_.grid.contains(x, y, z);
    return {inside ? layout_.given(x, y, z) : 0, layout_.strides[2],
            inside ? min(layout_.grid.nz - z, kQuad) : 0};
  }

  struct HaloStack {
    int3 place;
    HaloLink link;
  };

  /// The halo is numbered face by face.
  __device__ HaloStack halo_stack(int index) const {
    int bricks_apart = 1;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const int face = shape_.face(axis);
      if (index < 2 * face) return beyond(axis, index >= face, index % face, bricks_apart);
      index -= 2 * face;
      bricks_apart *= shape_.counts[axis];
    }
    return {};
  }

 private:
  __device__ static int3 unravel(unsigned index, const int (&sides)[3]) {
    const unsigned row = index / sides[0];
    return make_int3(index % sides[0], row % sides[1], row / sides[1]);
  }

  __device__ int3 first_voxel(int3 place) const {
    return {corner_.x + place.x, corner_.y + place.y, (corner_.z + place.z) * kQuad};
  }

  __device__ HaloStack beyond(int axis, bool after, unsigned index, int bricks_apart) const {
    const int width = shape_.sides[axis == 0 ? 1 : 0], u = index % width, v = index / width;
    const auto at = [&](int w) {
      return axis == 0 ? int3{w, u, v} : axis == 1 ? int3{u, w, v} : int3{u, v, w};
    };
    const int side = shape_.sides[axis];
    const int3 here = at(after ? side : -1), there = at(after ? 0 : side - 1);
    const auto [x, y, z] = first_voxel(here);
    if (!layout_.grid.contains(x, y, z)) return {};
    return {here, {slot(here), exchange_start(after ? bricks_apart : -bricks_apart) + slot(there)}};
  }

  const BrickShape& shape_;
  const Layout& layout_;
  int3 corner_;
};

struct alignas(16) Medium {
  Response response;
  float conductivity;
};

/// The fixed inputs. Labels are where the caller has them.
struct Tissues {
  const std::uint8_t* labels;
  const Medium* media;
  AxisWeights weights;
};

/// An array that belongs to one thread: in registers, or else at `shared`.
template <class T, int kCount, bool kInRegisters>
struct PerThread {
  __device__ T& operator[](int i) {
    return kInRegisters ? registers[i] : shared[i * blockDim.x + threadIdx.x];
  }

  T* shared;
  T registers[kCount];
};

/// The six neighbours of each voxel of a stack.
__device__ Stencil<Stack> stencil_at(const Stack* stacks, int slot, const BrickShape& shape) {
  const Stack own = stacks[slot];
  const float below = stacks[slot - shape.sheet()][kQuad - 1];
  const float above = stacks[slot + shape.sheet()][0];
  return {own,
          {stacks[slot - 1], stacks[slot - shape.row()], {below, own[0], own[1], own[2]}},
          {stacks[slot + 1], stacks[slot + shape.row()], {own[1], own[2], own[3], above}}};
}

/// For each face, the share of the difference across it that a step takes up.
struct Couplings {
  Stack before[3];
  Stack after[3];
};

__device__ Couplings couplings_of(const Stencil<Stack>& conductivity, const Stack& gain,
                                  const AxisWeights& weights) {
  Couplings couplings;
  for (int axis = 0; axis < 3; ++axis) {
    for (int e = 0; e < kQuad; ++e) {
      const float own = conductivity.centre[e], scale = gain[e] * weights.of[axis] * 2 * own;
      const auto coupling = [&](float other) {
        return scale * other * reciprocal(fmaxf(own + other, FLT_MIN));
      };
      couplings.before[axis][e] = coupling(conductivity.before[axis][e]);
      couplings.after[axis][e] = coupling(conductivity.after[axis][e]);
    }
  }
  return couplings;
}

/// `drive`, and what conduction adds to it in a step.
__device__ Stack conducted(const Stencil<Stack>& rise, const Couplings& couplings, Stack drive) {
  for (int e = 0; e < kQuad; ++e) {
    for (int axis = 0; axis < 3; ++axis) {
      drive[e] += couplings.before[axis][e] * (rise.before[axis][e] - rise.centre[e]);
      drive[e] += couplings.after[axis][e] * (rise.after[axis][e] - rise.centre[e]);
    }
  }
  return drive;
}

__device__ Stack advance_stack(const Stencil<Stack>& rise, const Couplings& couplings,
                               StackTerms terms) {
  for (int e = 0; e < kQuad; ++e) terms.drive[e] -= terms.decay[e] * rise.centre[e];
  return rise.centre + conducted(rise, couplings, terms.drive);
}

/// A thread's part of a brick: kStacks stacks to update, and kHaloStacks of the halo to receive.
template <int kStacks>
class BrickThread {
 public:
  /// `shared` starts with two copies of the brick, which steps use in turn.
  __device__ BrickThread(const BrickShape& shape, const Layout& layout, Stack* shared,
                         Stack* exchange)
      : shape_(shape), brick_(shape, layout), shared_(shared), exchange_(exchange) {
    terms_.shared = reinterpret_cast<StackTerms*>(shared + 2 * shape.slots());
    links_.shared = reinterpret_cast<HaloLink*>(terms_.shared + kStacks * blockDim.x);
  }

  /// Reads the brick and its halo, and clears the exchange buffer.
  __device__ void load(const StepsInPlace& steps, const Tissues& tissues) {
    for (int i = threadIdx.x; i < 2 * shape_.slots(); i += blockDim.x) shared_[i] = {};
    __syncthreads();
    // Until the first step, the second copy holds conductivities. In a whole run the first holds
    // the
    // base, until its imbalance is known.
    Stack rises[kStacks + kHaloStacks], conductivities[kStacks + kHaloStacks], gains[kStacks];
    const auto read = [&](int i, const StackVoxels& voxels, int e) {
      const Medium medium = tissues.media[tissues.labels[voxels[e]]];
      rises[i][e] = (steps.whole_run ? steps.step.base : steps.step.now)[voxels[e]];
      conductivities[i][e] = e < voxels.count ? medium.conductivity : 0;
      return medium.response;
    };
#pragma unroll
    for (int i = 0; i < kHaloStacks; ++i) {
      const auto [place, link] = brick_.halo_stack(threadIdx.x + i * blockDim.x);
      links_[i] = link;
      for (int e = 0; e < kQuad; ++e) read(kStacks + i, brick_.voxels(place), e);
    }
#pragma unroll
    for (int i = 0; i < kStacks; ++i) {
      const int stack = threadIdx.x + i * blockDim.x;
      const int3 place = brick_.place(min(stack, shape_.stacks() - 1));
      const StackVoxels voxels = brick_.voxels(place);
      StackTerms terms;
      for (int e = 0; e < kQuad; ++e) {
        const Response response = read(i, voxels, e);
        const float base = steps.whole_run ? rises[i][e] : steps.step.base[voxels[e]];
        gains[i][e] = e < voxels.count ? response.gain : 0;
        terms.drive[e] = gains[i][e] * steps.heat(voxels[e]);
        terms.decay[e] = gains[i][e] * response.cooling;
        if (steps.whole_run) terms.drive[e] -= terms.decay[e] * (base - steps.blood);
        terms.base[e] = e < voxels.count ? base : -INFINITY;
      }
      terms_[i] = terms;
      hottest_ = fmaxf(hottest_, highest(steps.whole_run ? terms.base : rises[i] + terms.base));
      slots_[i] = stack < shape_.stacks() ? brick_.slot(place) : 0;
      senders_ |= brick_.faces_another(place) << i;
    }
#pragma unroll
    for (int i = 0; i < kStacks + kHaloStacks; ++i) {
      const int slot = i < kStacks ? slots_[i] : links_[i - kStacks].slot;
      if (slot == 0) continue;
      copy_for(0)[slot] = rises[i];
      copy_for(1)[slot] = conductivities[i];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kStacks; ++i) {
      if (slots_[i] == 0) continue;
      couplings_[i] =
          couplings_of(stencil_at(copy_for(1), slots_[i], shape_), gains[i], tissues.weights);
      if (steps.whole_run) {
        terms_[i].drive =
            conducted(stencil_at(copy_for(0), slots_[i], shape_), couplings_[i], terms_[i].drive);
      }
      if (!sends(i)) continue;
      for (int step = 0; step < 2; ++step)
        exchange_for(step)[brick_.exchange_start() + slots_[i]] = {};
    }
    if (!steps.whole_run) return;
    __syncthreads();
    for (int i = threadIdx.x; i < shape_.slots(); i += blockDim.x) copy_for(0)[i] = {};
  }

  __device__ void take_step(int step) {
#pragma unroll
    for (int i = 0; i < kStacks; ++i) {
      if (slots_[i] == 0) continue;
      const StackTerms terms = terms_[i];
      const Stack next =
          advance_stack(stencil_at(copy_for(step), slots_[i], shape_), couplings_[i], terms);
      if (sends(i)) {
        HaloMessage<kQuad>::pack(next.values, step)
            .send(address(step, brick_.exchange_start() + slots_[i]));
      }
      copy_for(step + 1)[slots_[i]] = next;
      hottest_ = fmaxf(hottest_, highest(next + terms.base));
    }
  }

  /// Waits for what the neighbours made in `step`.
  __device__ void receive_halo(int step) {
    HaloLink links[kHaloStacks];
    for (int i = 0; i < kHaloStacks; ++i) links[i] = links_[i];
    HaloMessage<kQuad> messages[kHaloStacks];
    for (unsigned waiting = 1; waiting != 0;) {
      for (int i = 0; i < kHaloStacks; ++i) {
        if (links[i].slot != 0) messages[i].receive(address(step, links[i].source));
      }
      waiting = 0;
      for (int i = 0; i < kHaloStacks; ++i) {
        if (links[i].slot != 0) waiting |= messages[i].stale(step);
      }
    }
    for (int i = 0; i < kHaloStacks; ++i) {
      if (links[i].slot == 0) continue;
      copy_for(step + 1)[links[i].slot] = {messages[i][0], messages[i][1], messages[i][2],
                                           messages[i][3]};
    }
  }

  __device__ void store(const StepsInPlace& steps) {
#pragma unroll
    for (int i = 0; i < kStacks; ++i) {
      if (slots_[i] == 0) continue;
      const Stack rise = copy_for(steps.count)[slots_[i]];
      const StackVoxels voxels = brick_.voxels(brick_.place(threadIdx.x + i * blockDim.x));
      for (int e = 0; e < kQuad; ++e) {
        if (e < voxels.count) steps.store(voxels[e], rise[e], terms_[i].base[e]);
      }
    }
    report_hottest(steps.step, hottest_);
  }

 private:
  static constexpr int kHaloStacks = BrickShape::halo_stacks_each(kStacks);
  static constexpr bool kInRegisters = BrickShape::all_in_registers(kStacks);

  __device__ bool sends(int i) const { return senders_ >> i & 1; }
  __device__ Stack* copy_for(int step) const { return shared_ + (step & 1) * shape_.slots(); }
  __device__ Stack* exchange_for(int step) const { return exchange_ + (step & 1) * shape_.slots(); }
  __device__ unsigned* address(int step, int index) const {
    return reinterpret_cast<unsigned*>(exchange_for(step) + index);
  }

  const BrickShape& shape_;
  Brick brick_;
  Stack* shared_;
  Stack* exchange_;
  /// 0, a corner of the halo, where the brick has no stack left for this thread.
  int slots_[kStacks];
  /// A bit for each stack that another brick needs.
  unsigned senders_ = 0;
  Couplings couplings_[kStacks];
  PerThread<StackTerms, kStacks, kInRegisters> terms_;
  PerThread<HaloLink, kHaloStacks, kInRegisters> links_;
  float hottest_ = -INFINITY;
};

template <int kStacks>
__global__ void __launch_bounds__(BrickShape::most_threads(kStacks), 1)
    step_fitted(StepsInPlace steps, const __grid_constant__ BrickShape shape,
                const __grid_constant__ Layout layout, Tissues tissues, Stack* exchange) {
  extern __shared__ Stack shared[];
  BrickThread<kStacks> thread(shape, layout, shared, exchange);
  if (blockIdx.x == 0 && threadIdx.x == 0) steps.clear_hottest();
  thread.load(steps, tissues);
  // One barrier across the grid costs less than clearing `exchange` and `hottest` from the host.
  const bool alone = gridDim.x == 1;
  if (!alone) cooperative_groups::this_grid().sync();
  for (int step = 0; step < steps.count; ++step) {
    __syncthreads();
    thread.take_step(step);
    if (!alone && step + 1 < steps.count) thread.receive_halo(step);
  }
  thread.store(steps);
}

ladder::DeviceBuffer<Medium> upload_media(const Model& model) {
  std::vector<Medium> media;
  for (std::size_t label = 0; label < model.responses.size(); ++label) {
    media.push_back({model.responses[label], model.conductivities[label]});
  }
  return ladder::DeviceBuffer<Medium>(media);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const std::optional<BrickPlan> plan = plan_bricks(shapes, setup.card);
  if (!plan) throw ladder::Unsupported("the body does not fit on the chip");
  return fitted_bricks(shapes, setup, *plan);
}

const AddVariant variant({.name = "fitted_bricks",
                          .parent = "resident_bricks",
                          .change = "bricks cut to fit the body, with a halo in shared memory",
                          .techniques = {"kernel_loop", "on_chip"},
                          .contender = true,
                          .sources = with_device_run({"parts/brick_plan.cpp",
                                                      "parts/brick_plan.hpp",
                                                      "parts/halo_exchange.cuh"})},
                         prepare);

}  // namespace

Launcher fitted_bricks(const Args& shapes, const ladder::Setup& setup, const BrickPlan& plan) {
  const auto kernel = plan.stacks_each == 1   ? step_fitted<1>
                      : plan.stacks_each == 2 ? step_fitted<2>
                                              : step_fitted<BrickShape::kMostStacksEach>;
  ladder::allow_shared_bytes(kernel, setup.card.shared_bytes_per_block);
  const Model model(shapes, plan.order);
  return [kernel, plan, layout = Layout::packed(shapes.grid, plan.order), weights = model.weights,
          run = DeviceRun::opening(shapes, setup, Layout::packed(shapes.grid)),
          media = upload_media(model),
          labels = device_labels<std::uint8_t>(shapes, Layout::packed(shapes.grid)),
          exchange = ladder::DeviceBuffer<Stack>(plan.shape.bricks() * 2 * plan.shape.slots())](
             const Args& args, Stream stream) {
    run.run_in_place(args, stream, [&](const StepsInPlace& steps) {
      launch_cooperative(kernel, plan.shape.bricks(), plan.threads, plan.shared_bytes, stream,
                         steps, plan.shape, layout, Tissues{labels.data(), media.data(), weights},
                         exchange.data());
    });
  };
}

}  // namespace bioheat
