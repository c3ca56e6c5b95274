// The direct sum as cuBLAS products, in whichever of two forms suits the size, as a graph.
#include "ladder/cublas.cuh"
#include "ladder/graph.cuh"
#include "variants/overlap_add/parts/device.cuh"
#include "variants/overlap_add/parts/shuffle_sum.cuh"

namespace overlap_add {
namespace {

constexpr cuComplex kOne{1, 0}, kZero{0, 0};

cuComplex* matrix(Complex* data) { return reinterpret_cast<cuComplex*>(data); }
const cuComplex* matrix(const Complex* data) { return reinterpret_cast<const cuComplex*>(data); }

/// Given a workspace, cuBLAS splits even a sum of four terms over two kernels.
void use_stream(const ladder::OwnedBlas& blas, Stream stream) {
  check(cublasSetStream(blas.get(), stream));
  check(cublasSetWorkspace(blas.get(), nullptr, 0));
}

/// The lanes that share an output's sum, so that few loads wait on each other.
constexpr int kFoldLanes = 16;

/// `copies` is [d][c][e].
__global__ void fold_copies(Args args, const Complex* copies) {
  constexpr int kOutputs = kWarpSize / kFoldLanes;
  const int lane = threadIdx.x % kWarpSize,
            output = thread_index() / kWarpSize * kOutputs + lane % kOutputs;
  const int length = args.length, hop = args.hop, c = output / length, position = output % length;
  Complex sum{};
#pragma unroll 4
  for (int delay = lane / kOutputs; delay < args.delays; delay += kFoldLanes) {
    const int d = position / hop - delay, e = position - hop * d;
    if (c < args.C && d >= 0 && d < args.D && e < args.E)
      sum += copies[(d * args.C + c) * args.E + e];
  }
  sum = shuffle_sum<kOutputs>(sum);
  if (lane < kOutputs && c < args.C) args.x[output] = sum;
}

/// One product makes every scaled copy of the filters, from z as it lies; a kernel adds them up.
Launcher by_copies(const Args& shapes) {
  std::vector<Complex> taps;  // [a][b][c][e]
  for (int source = 0; source < shapes.sources; ++source) {
    for (int c = 0; c < shapes.C; ++c) {
      const auto filter = shapes.filter(source / shapes.B, source % shapes.B, c);
      for (std::int64_t e = 0; e < shapes.E; ++e) taps.push_back(filter[e]);
    }
  }
  return [blas = ladder::make_blas(), taps = DeviceBuffer<Complex>(taps),
          copies = DeviceBuffer<Complex>(shapes.D * shapes.C * shapes.E)](const Args& args,
                                                                          Stream stream) {
    use_stream(blas, stream);
    const std::int64_t rows = args.C * args.E;
    for (int a = 0; a < args.A; ++a) {
      check(cublasCgemm(blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, rows, args.D, args.B, &kOne,
                        matrix(taps.data() + a * args.B * rows), rows,
                        matrix(args.signal(a, 0).data), args.z_step * args.B,
                        a == 0 ? &kZero : &kOne, matrix(copies.data()), rows));
    }
    fold_copies<<<blocks_for(args.C * args.length * kFoldLanes, kBlock), kBlock, 0, stream>>>(
        args, copies.data());
  };
}

/// `padded` is [delays - 1 + d][source].
__global__ void pad_samples(Args args, ladder::View<Complex> padded) {
  const std::int64_t i = thread_index();
  if (i >= padded.size) return;
  padded[i] = args.signal(i % args.sources).or_zero(i / args.sources - (args.delays - 1));
}

/// `frames` is [frame][branch].
__global__ void split_channels(Args args, const Complex* frames) {
  const std::int64_t frame = thread_index() / args.branches;
  const auto outputs = args.outputs(thread_index() % args.branches);
  if (outputs.has(frame)) outputs[frame] = frames[thread_index()];
}

/// [frame of a run][branch] by [sample of its window][source], column-major.
DeviceBuffer<Complex> make_toeplitz(const Args& shapes, std::int64_t run, std::int64_t window) {
  std::vector<Complex> taps;
  for (std::int64_t column = 0; column < window * shapes.sources; ++column) {
    for (std::int64_t row = 0; row < run * shapes.branches; ++row) {
      const std::int64_t delay =
          shapes.delays - 1 + row / shapes.branches - column / shapes.sources;
      taps.push_back(shapes.tap(row % shapes.branches, column % shapes.sources, delay));
    }
  }
  return DeviceBuffer<Complex>(taps);
}

/// A Toeplitz matrix times a window of samples gives a run of frames. Windows overlap, which the
/// columns of a matrix may not, so neighbours go to different matrices of a batch and none is
/// copied.
Launcher by_windows(const Args& shapes, std::int64_t height, bool gauss) {
  const std::int64_t run = ceil_div(height, shapes.branches), window = run + shapes.delays - 1;
  const std::int64_t batch = ceil_div(window, run), period = batch * run;
  const std::int64_t columns = ceil_div(shapes.frames, period);
  return [=, blas = ladder::make_blas(), taps = make_toeplitz(shapes, run, window),
          padded = DeviceBuffer<Complex>((columns * period + window) * shapes.sources),
          frames = DeviceBuffer<Complex>(columns * period * shapes.branches)](const Args& args,
                                                                              Stream stream) {
    pad_samples<<<blocks_for(padded.size(), kBlock), kBlock, 0, stream>>>(
        args, {padded.data(), padded.size()});
    use_stream(blas, stream);
    const std::int64_t rows = run * args.branches;
    check((gauss ? cublasCgemm3mStridedBatched_64 : cublasCgemmStridedBatched_64)(
        blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, rows, columns, window * args.sources, &kOne,
        matrix(taps.data()), rows, 0, matrix(padded.data()), period * args.sources,
        run * args.sources, &kZero, matrix(frames.data()), batch * rows, rows, batch));
    split_channels<<<blocks_for(args.frames * args.branches, kBlock), kBlock, 0, stream>>>(
        args, frames.data());
  };
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  // The knob's range keeps every index of the copies an int.
  const double copied =
      1.0 * sizeof(Complex) * shapes.D * shapes.C * std::max(shapes.E, shapes.hop);
  const bool small =
      copied <= 0x1p20 * setup.knobs.integer("copies_mib") && shapes.R * shapes.B <= INT32_MAX;
  const Launcher enqueue =
      small ? by_copies(shapes)
            : by_windows(shapes, setup.knobs.integer("height"), setup.knobs.integer("gauss") == 1);
  const Launcher replay = [enqueue, graph = ladder::Graph()](const Args& args,
                                                             Stream stream) mutable {
    graph.launch({args.z, args.x}, stream, [&](Stream recorded) { enqueue(args, recorded); });
  };
  return replay.noting(small ? "copies" : "windows");
}

const AddVariant variant({.name = "cublas",
                          .change = "the direct sum as a cuBLAS product",
                          .kind = ladder::Kind::peer,
                          .knobs = {{.name = "height",
                                     .value = 128,
                                     .help = "the fewest rows of the Toeplitz matrix",
                                     .minimum = 1,
                                     .maximum = 4096,
                                     .values = {16, 32, 64, 128, 256}},
                                    {.name = "gauss",
                                     .value = 0,
                                     .help = "1 takes three real products for each complex one",
                                     .minimum = 0,
                                     .maximum = 1,
                                     .values = {0, 1}},
                                    {.name = "copies_mib",
                                     .value = 8,
                                     .help = "make every copy if they fit in this",
                                     .minimum = 0,
                                     .maximum = 4096,
                                     .values = {0, 4096}}},
                          .flops = direct_flops,
                          .sources = {"parts/shuffle_sum.cuh"}},
                         prepare);

}  // namespace
}  // namespace overlap_add
