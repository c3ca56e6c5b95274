// The study behind benchmarks/tuning.py. `tiles` has 507 settings. Sweeping UNROLL and PAD too
// gives the thousands that the search is tested on.
#include <ladder/ladder.hpp>
#include <ladder/tunable.cuh>

#define BM 64
#define BN 64
#define BK 8
#define TM 4
#define TN 4
#include "tuning_kernel.cuh"

namespace {

using ladder::knob;

struct Args {
  static constexpr auto problem = "sgemm";
  const float *a, *b;
  float* c;
  int n;

  static Args bind(const ladder::Call& call) {
    return {call.input<float>("a").data, call.input<float>("b").data, call.output<float>("c").data,
            static_cast<int>(call.parameters.integer("n"))};
  }
};

__host__ __device__ double element(const Args& args, std::int64_t index) {
  double sum = 0;
  for (int i = 0; i < args.n; ++i)
    sum += double{args.a[index / args.n * args.n + i]} * args.b[i * args.n + index % args.n];
  return sum;
}

const ladder::AddProblem problem(
    {.name = Args::problem,
     .parameters = {{.name = "n", .value = 2048, .minimum = 1, .maximum = 32768}},
     .inputs = {{"a", {ladder::type_of<float>}, {"n", "n"}},
                {"b", {ladder::type_of<float>}, {"n", "n"}}},
     .outputs = {{"c", ladder::type_of<float>, {"n", "n"}}},
     .cases = {{"2048"}},
     .reference_at = ladder::each_element(element)});

__global__ void in_double(Args args) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < args.n * args.n) args.c[index] = element(args, index);
}

const ladder::AddOracle<Args> oracle([](const Args& args, ladder::Stream stream) {
  in_double<<<ladder::blocks_for(args.n * args.n, 256), 256, 0, stream>>>(args);
});

const ladder::Tunable<sgemm> tunable("tuning_kernel.cuh", "sgemm",
                                     {"BM", "BN", "BK", "TM", "TN", "UNROLL", "PAD"});

dim3 block_of(const ladder::Parameters& p) {
  return dim3(p.integer("BN") / p.integer("TN"), p.integer("BM") / p.integer("TM"));
}

bool fits(const ladder::Parameters& p) {
  const auto rows = p.integer("BM"), columns = p.integer("BN");
  const unsigned threads = block_of(p).x * block_of(p).y;
  return threads >= 64 && threads <= 1024 && p.integer("TM") * p.integer("TN") <= 128 &&
         rows * columns <= 32768 &&
         sizeof(float) * p.integer("BK") * (rows + p.integer("PAD") + columns) <= 48 << 10;
}

ladder::Launcher<Args> prepare(const Args& shapes, const ladder::Setup& setup) {
  const dim3 grid(shapes.n / setup.knobs.integer("BN"), shapes.n / setup.knobs.integer("BM"));
  return [grid, block = block_of(setup.knobs), kernel = tunable.at(setup)](const Args& args,
                                                                           ladder::Stream stream) {
    kernel({grid, block, 0, stream}, args.c, args.a, args.b, args.n);
  };
}

const ladder::AddVariant<Args> tiles({.name = "tiles",
                                      .knobs = {knob("BM", BM, {32, 64, 128, 256}),
                                                knob("BN", BN, {32, 64, 128, 256}),
                                                knob("BK", BK, {8, 16, 32}),
                                                knob("TM", TM, {2, 4, 8, 16}),
                                                knob("TN", TN, {2, 4, 8, 16}),
                                                {"UNROLL", UNROLL},
                                                {"PAD", PAD}},
                                      .needs = {{"n", 256}},
                                      .constraint = fits,
                                      .kernels = {tunable}},
                                     prepare);

}  // namespace
