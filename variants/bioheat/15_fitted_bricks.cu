// resident_bricks has one shape of brick, so a thin or odd body leaves most of each brick empty and
// soon runs out of multiprocessors. Here the bricks are cut to fit the body, hold up to four times
// as much, and keep their neighbours' faces in a rim in shared memory. A tiny body is one brick,
// which waits for nobody. Watch: `ladder survey`, since `small` suits the parent exactly.
#include <cooperative_groups.h>

#include <cfloat>

#include "ladder/kernel_tools.cuh"
#include "variants/bioheat/parts/brick.cuh"
#include "variants/bioheat/parts/device_run.cuh"
#include "variants/bioheat/parts/letters.cuh"
#include "variants/bioheat/parts/top_variants.cuh"

namespace bioheat {
namespace {

using Stack = Quad<float>;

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
struct Pulls {
  Stack before[3];
  Stack after[3];
};

__device__ Pulls pulls_of(const Stencil<Stack>& conductivity, const Stack& gain,
                          const AxisWeights& weights) {
  Pulls pulls;
  for (int axis = 0; axis < 3; ++axis) {
    for (int e = 0; e < kQuad; ++e) {
      const float own = conductivity.centre[e], scale = gain[e] * weights.of[axis] * 2 * own;
      const auto pull = [&](float other) {
        return scale * other * reciprocal(fmaxf(own + other, FLT_MIN));
      };
      pulls.before[axis][e] = pull(conductivity.before[axis][e]);
      pulls.after[axis][e] = pull(conductivity.after[axis][e]);
    }
  }
  return pulls;
}

__device__ Stack advance_stack(const Stencil<Stack>& rise, const Pulls& pulls,
                               const StackTerms& terms) {
  Stack next;
  for (int e = 0; e < kQuad; ++e) {
    const float own = rise.centre[e];
    float change = terms.drive[e] - terms.decay[e] * own;
    for (int axis = 0; axis < 3; ++axis) {
      change += pulls.before[axis][e] * (rise.before[axis][e] - own);
      change += pulls.after[axis][e] * (rise.after[axis][e] - own);
    }
    next[e] = own + change;
  }
  return next;
}

/// A thread's share of a brick: kStacks stacks to update, and kLetters of the rim to fetch.
template <int kStacks>
class Share {
 public:
  /// `shared` starts with two copies of the brick, which steps use in turn.
  __device__ Share(const BrickShape& shape, const Layout& layout, Stack* shared, Stack* mail)
      : shape_(shape), brick_(shape, layout), shared_(shared), mail_(mail) {
    terms_.shared = reinterpret_cast<StackTerms*>(shared + 2 * shape.slots());
    routes_.shared = reinterpret_cast<Route*>(terms_.shared + kStacks * blockDim.x);
  }

  /// Reads the brick and its rim, and empties the mailbox.
  __device__ void load(const StepsInPlace& steps, const Tissues& tissues) {
    for (int i = threadIdx.x; i < 2 * shape_.slots(); i += blockDim.x) shared_[i] = {};
    __syncthreads();
    // Until the first step, the second copy holds conductivities.
    Stack rises[kStacks + kLetters], conductivities[kStacks + kLetters], gains[kStacks];
    const auto read = [&](int i, const StackVoxels& voxels, int e) {
      const Medium medium = tissues.media[tissues.labels[voxels[e]]];
      rises[i][e] = steps.rise(voxels[e]);
      conductivities[i][e] = e < voxels.count ? medium.conductivity : 0;
      return medium.response;
    };
#pragma unroll
    for (int i = 0; i < kLetters; ++i) {
      const auto [place, route] = brick_.rim_stack(threadIdx.x + i * blockDim.x);
      routes_[i] = route;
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
        const float base = steps.step.base_at(voxels[e]);
        gains[i][e] = e < voxels.count ? response.gain : 0;
        terms.drive[e] = gains[i][e] * steps.heat(voxels[e]);
        terms.decay[e] = gains[i][e] * response.cooling;
        terms.base[e] = e < voxels.count ? base : -INFINITY;
      }
      terms_[i] = terms;
      hottest_ = fmaxf(hottest_, highest(rises[i] + terms.base));
      slots_[i] = stack < shape_.stacks() ? brick_.slot(place) : 0;
      senders_ |= brick_.faces_another(place) << i;
    }
#pragma unroll
    for (int i = 0; i < kStacks + kLetters; ++i) {
      const int slot = i < kStacks ? slots_[i] : routes_[i - kStacks].slot;
      if (slot == 0) continue;
      copy_for(0)[slot] = rises[i];
      copy_for(1)[slot] = conductivities[i];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kStacks; ++i) {
      if (slots_[i] == 0) continue;
      pulls_[i] = pulls_of(stencil_at(copy_for(1), slots_[i], shape_), gains[i], tissues.weights);
      if (!sends(i)) continue;
      for (int step = 0; step < 2; ++step) mail_for(step)[brick_.mailbox() + slots_[i]] = {};
    }
  }

  __device__ void take_step(int step) {
#pragma unroll
    for (int i = 0; i < kStacks; ++i) {
      if (slots_[i] == 0) continue;
      const StackTerms terms = terms_[i];
      const Stack next =
          advance_stack(stencil_at(copy_for(step), slots_[i], shape_), pulls_[i], terms);
      if (sends(i)) {
        Letter<kQuad>::stamped(next.values, step).post(address(step, brick_.mailbox() + slots_[i]));
      }
      copy_for(step + 1)[slots_[i]] = next;
      hottest_ = fmaxf(hottest_, highest(next + terms.base));
    }
  }

  /// Waits for what the neighbours made in `step`.
  __device__ void fill_rim(int step) {
    Route routes[kLetters];
    for (int i = 0; i < kLetters; ++i) routes[i] = routes_[i];
    Letter<kQuad> letters[kLetters];
    for (unsigned waiting = 1; waiting != 0;) {
      for (int i = 0; i < kLetters; ++i) {
        if (routes[i].slot != 0) letters[i].fetch(address(step, routes[i].mail));
      }
      waiting = 0;
      for (int i = 0; i < kLetters; ++i) {
        if (routes[i].slot != 0) waiting |= letters[i].stale(step);
      }
    }
    for (int i = 0; i < kLetters; ++i) {
      if (routes[i].slot == 0) continue;
      copy_for(step + 1)[routes[i].slot] = {letters[i][0], letters[i][1], letters[i][2],
                                            letters[i][3]};
    }
  }

  __device__ void store(const StepsInPlace& steps) const {
#pragma unroll
    for (int i = 0; i < kStacks; ++i) {
      if (slots_[i] == 0) continue;
      const Stack rise = copy_for(steps.count)[slots_[i]];
      const StackVoxels voxels = brick_.voxels(brick_.place(threadIdx.x + i * blockDim.x));
      for (int e = 0; e < kQuad; ++e) {
        if (e < voxels.count) steps.store(voxels[e], rise[e]);
      }
    }
    steps.step.report(hottest_);
  }

 private:
  static constexpr int kLetters = BrickShape::letters_each(kStacks);
  static constexpr bool kInRegisters = BrickShape::all_in_registers(kStacks);

  __device__ bool sends(int i) const { return senders_ >> i & 1; }
  __device__ Stack* copy_for(int step) const { return shared_ + (step & 1) * shape_.slots(); }
  __device__ Stack* mail_for(int step) const { return mail_ + (step & 1) * shape_.slots(); }
  __device__ unsigned* address(int step, int index) const {
    return reinterpret_cast<unsigned*>(mail_for(step) + index);
  }

  const BrickShape& shape_;
  Brick brick_;
  Stack* shared_;
  Stack* mail_;
  /// 0, a corner of the rim, where the brick has no stack left for this thread.
  int slots_[kStacks];
  /// A bit for each stack that another brick needs.
  unsigned senders_ = 0;
  Pulls pulls_[kStacks];
  PerThread<StackTerms, kStacks, kInRegisters> terms_;
  PerThread<Route, kLetters, kInRegisters> routes_;
  float hottest_ = -INFINITY;
};

template <int kStacks>
__global__ void __launch_bounds__(BrickShape::most_threads(kStacks), 1)
    step_fitted(StepsInPlace steps, const __grid_constant__ BrickShape shape,
                const __grid_constant__ Layout layout, Tissues tissues, Stack* mail) {
  extern __shared__ Stack shared[];
  Share<kStacks> share(shape, layout, shared, mail);
  if (steps.whole_run() && blockIdx.x == 0 && threadIdx.x == 0) {
    *steps.step.hottest = __int_as_float(Step::kNoneYet);
  }
  share.load(steps, tissues);
  // One barrier across the grid costs less than clearing the mail and `hottest` from the host.
  const bool alone = gridDim.x == 1;
  if (!alone) cooperative_groups::this_grid().sync();
  for (int step = 0; step < steps.count; ++step) {
    __syncthreads();
    share.take_step(step);
    if (!alone && step + 1 < steps.count) share.fill_rim(step);
  }
  share.store(steps);
}

ladder::DeviceBuffer<Medium> upload_media(const Model& model) {
  std::vector<Medium> media;
  for (std::size_t label = 0; label < model.media.size(); ++label) {
    media.push_back({model.responses[label], static_cast<float>(model.media[label].conductivity)});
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
                          .change = "bricks cut to fit the body, with a rim in shared memory",
                          .techniques = {"kernel_loop", "on_chip"},
                          .contender = true},
                         prepare);

}  // namespace

Launcher fitted_bricks(const Args& shapes, const ladder::Setup& setup, const BrickPlan& plan) {
  const auto kernel = plan.stacks_each == 1   ? step_fitted<1>
                      : plan.stacks_each == 2 ? step_fitted<2>
                                              : step_fitted<BrickShape::kMostStacksEach>;
  ladder::allow_shared_bytes(kernel, setup.card.shared_bytes_per_block);
  const Model model(shapes, plan.order);
  return [kernel, plan, layout = Layout::packed(shapes.grid, plan.order), weights = model.weights,
          run = DeviceRun::packed(shapes, setup), media = upload_media(model),
          labels = device_labels<std::uint8_t>(shapes, Layout::packed(shapes.grid)),
          mail = ladder::DeviceBuffer<Stack>(plan.shape.bricks() * 2 * plan.shape.slots())](
             const Args& args, Stream stream) {
    run.run_in_place(args, stream, [&](const StepsInPlace& steps) {
      launch_together(kernel, plan.shape.bricks(), plan.threads, plan.shared_bytes, stream, steps,
                      plan.shape, layout, Tissues{labels.data(), media.data(), weights},
                      mail.data());
    });
  };
}

}  // namespace bioheat
