// The exact sum as a matrix product: (x factors) times (products of y and z factors), by cuBLAS.
#include "ladder/cublas.cuh"
#include "variants/fourier/parts/direct_sum.cuh"

namespace fourier {
namespace {

using ladder::check;

/// Atoms in one product: enough for cuBLAS to run at full speed, few enough for a float sum.
constexpr int kDepth = 2048;

/// A block for each atom writes its column of both matrices.
__global__ void make_factors(Args args, std::int64_t first, int rows, Complex<float>* along_x,
                             Complex<float>* by_row) {
  const std::int64_t column = blockIdx.x;
  for (int x = threadIdx.x; x < args.grid[0]; x += kBlock) {
    along_x[column * args.grid[0] + x] = args.term<float>(first + column, {x, 0, 0});
  }
  const Phases phases{.step = args.phases(first + column).step};
  for (int row = threadIdx.x; row < rows; row += kBlock) {
    const Index k{0, row % args.grid[1], row / args.grid[1]};
    by_row[column * rows + row] = phasor<float>(phases.at(k));
  }
}

__global__ void add_to_totals(Args args, Complex<double>* totals) {
  const std::int64_t flat = thread_index();
  if (flat < volume(args.grid)) totals[flat] += args.sums[flat].as<double>();
}

class Product {
 public:
  Product(const Args& shapes, int rows)
      : rows_(rows),
        along_x_(std::int64_t{kDepth} * shapes.grid[0]),
        by_row_(std::int64_t{kDepth} * rows) {}

  void add(const Args& args, const Slice& slice, Stream stream) const {
    const cuComplex one{1, 0}, zero{0, 0};
    const auto matrix = [](Complex<float>* data) { return reinterpret_cast<cuComplex*>(data); };
    const int width = args.grid[0];
    check(cublasSetStream(handle_.get(), stream));
    for (std::int64_t first = slice.first; first < slice.end; first += kDepth) {
      const auto depth = static_cast<int>(std::min<std::int64_t>(kDepth, slice.end - first));
      make_factors<<<depth, kBlock, 0, stream>>>(args, first, rows_, along_x_.data(),
                                                 by_row_.data());
      check(cublasCgemm(handle_.get(), CUBLAS_OP_N, CUBLAS_OP_T, width, rows_, depth, &one,
                        matrix(along_x_.data()), width, matrix(by_row_.data()), rows_, &zero,
                        matrix(args.sums), width));
      add_to_totals<<<blocks_for(volume(args.grid), kBlock), kBlock, 0, stream>>>(args,
                                                                                  slice.totals);
    }
  }

 private:
  int rows_;
  DeviceBuffer<Complex<float>> along_x_;
  DeviceBuffer<Complex<float>> by_row_;
  ladder::OwnedBlas handle_ = ladder::make_blas();
};

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  const std::int64_t rows = volume(shapes.grid) / shapes.grid[0];
  if (rows > INT32_MAX / 2) throw ladder::Unsupported("cuBLAS has 32-bit matrix sizes");
  const auto product = std::make_shared<Product>(shapes, static_cast<int>(rows));
  return direct_sum(shapes, setup, std::bind_front(&Product::add, product));
}

const AddVariant variant({.name = "cublas",
                          .change = "the exact sum as a cuBLAS product",
                          .kind = ladder::Kind::peer,
                          .cost = count_terms,
                          .sources = {"02_naive.cu"}},
                         prepare);

}  // namespace
}  // namespace fourier
