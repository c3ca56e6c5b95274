// Kernels whose true times are known, for measuring the harness itself.
#include <ladder/ladder.hpp>

namespace {

using ladder::Stream;

constexpr int kBlock = 256;
constexpr int kLoads = 8;
constexpr int kFloatsPerBlock = 4 * kLoads * kBlock;

/// The answer is the middle element of `x`; what a variant does besides is what is being timed.
struct Probe {
  static constexpr auto problem = "probe";
  ladder::View<const float> x;
  ladder::View<float> middle;

  static Probe bind(const ladder::Call& call) {
    return {call.input<float>("x"), call.output<float>("middle")};
  }
  __device__ void answer() const { middle[0] = x[x.size / 2]; }
};

using AddVariant = ladder::AddVariant<Probe>;
using Launcher = ladder::Launcher<Probe>;

ladder::Arrays answers(const ladder::Instance& instance) {
  const auto x = instance.inputs.at("x").view<const float>();
  return {{"middle", ladder::Array::from(std::vector{x[x.size / 2]}, {1})}};
}

ladder::Work work(const ladder::Instance& instance) { return {instance.parameters.real("n")}; }

const ladder::AddProblem problem({
    .name = Probe::problem,
    .summary = "kernels of known cost",
    .parameters = {{.name = "n", .value = kFloatsPerBlock, .minimum = kFloatsPerBlock}},
    .inputs = {{"x", {ladder::type_of<float>}, {"n"}}},
    .outputs = {{"middle", ladder::type_of<float>, {1}}},
    .cases = {{"32KiB", {{"n", kFloatsPerBlock}}},
              {"2MiB", {{"n", 1 << 19}}},
              {"32MiB", {{"n", 1 << 23}}},
              {"1GiB", {{"n", 1 << 28}}}},
    .reference = answers,
    .work = work,
});

__global__ void do_nothing() {}

void launch_empty(const Probe&, Stream stream) { do_nothing<<<1, 1, 0, stream>>>(); }

const AddVariant empty({.name = "empty", .kind = ladder::Kind::demonstration}, launch_empty);

/// Each instantiation is a copy of its own, at another address.
template <int kCopy>
__global__ void read_all(Probe args) {
  const auto* quads =
      reinterpret_cast<const float4*>(&args.x[std::int64_t{blockIdx.x} * kFloatsPerBlock]);
  float sum = 0;
#pragma unroll
  for (int k = 0; k < kLoads; ++k) {
    const float4 v = __ldg(quads + k * kBlock + threadIdx.x);
    sum += v.x + v.y + v.z + v.w;
  }
  // The inputs are too small for such a sum, but the compiler cannot know, and keeps the loads.
  if (sum > 1e9F) args.middle[0] = sum;
  if (blockIdx.x == 0 && threadIdx.x == 0) args.answer();
}

template <int kCopy>
void launch_read(const Probe& args, Stream stream) {
  read_all<kCopy><<<args.x.size / kFloatsPerBlock, kBlock, 0, stream>>>(args);
}

const ladder::Parameter kTrial{"trial", 0, "sweep it to repeat the comparison"};
const AddVariant read({.name = "read", .change = "reads all of x", .knobs = {kTrial}},
                      launch_read<0>);
const AddVariant read_again(
    {.name = "read_again", .parent = "read", .change = "nothing", .knobs = {kTrial}},
    launch_read<1>);

__global__ void spin(Probe args, long long cycles) {
  const long long start = clock64();
  args.answer();
  while (clock64() - start < cycles) continue;
}

template <int kMicroseconds>
Launcher prepare_spin(const Probe&, const ladder::Setup&) {
  int kilohertz = 0;
  ladder::check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
  return [cycles = 1LL * kMicroseconds * kilohertz / 1000](const Probe& args, Stream stream) {
    spin<<<1, 1, 0, stream>>>(args, cycles);
  };
}

Launcher prepare_side_stream(const Probe& shapes, const ladder::Setup& setup) {
  return [side = ladder::make_stream(), launch = prepare_spin<100>(shapes, setup)](
             const Probe& args, Stream) { launch(args, side.get()); };
}

const AddVariant spin_100({.name = "spin_100", .change = "spins for 100 µs"}, prepare_spin<100>);
const AddVariant spin_103({"spin_103", "spin_100", "spins 3% longer"}, prepare_spin<103>);
const AddVariant spin_aside({"spin_aside", "spin_100", "on a stream of its own"},
                            prepare_side_stream);

}  // namespace
