// cuSPARSE, whose descriptors and preprocessing are tied to the arrays' addresses.
#include <ladder/cusparse.cuh>

#include "spmv.hpp"

namespace {

using ladder::check;

template <class T>
class Plan {
 public:
  explicit Plan(const Spmv<T>& a) {
    cusparseConstSpMatDescr_t matrix = nullptr;
    check(cusparseCreateConstCsr(&matrix, a.y.size, a.x.size, a.values.size, a.offsets.data,
                                 a.indices.data, a.values.data, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, kType));
    matrix_.reset(matrix);
    cusparseConstDnVecDescr_t x = nullptr;
    check(cusparseCreateConstDnVec(&x, a.x.size, a.x.data, kType));
    x_.reset(x);
    cusparseDnVecDescr_t y = nullptr;
    check(cusparseCreateDnVec(&y, a.y.size, a.y.data, kType));
    y_.reset(y);

    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    workspace_ = ladder::DeviceBuffer<char>(bytes + 1);
#if CUDART_VERSION >= 12040
    call(cusparseSpMV_preprocess, workspace_.data());
#endif
  }

  void operator()(const Spmv<T>&, ladder::Stream stream) const {
    check(cusparseSetStream(handle_.get(), stream));
    call(cusparseSpMV, workspace_.data());
  }

 private:
  static constexpr cudaDataType kType = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;

  template <class Function, class Last>
  void call(Function function, Last last) const {
    const T one = 1, zero = 0;
    check(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_.get(), x_.get(),
                   &zero, y_.get(), kType, CUSPARSE_SPMV_ALG_DEFAULT, last));
  }

  ladder::OwnedSparse handle_ = ladder::make_sparse();
  ladder::Owned<const cusparseSpMatDescr, cusparseDestroySpMat> matrix_;
  ladder::Owned<const cusparseDnVecDescr, cusparseDestroyDnVec> x_;
  ladder::Owned<cusparseDnVecDescr, cusparseDestroyDnVec> y_;
  ladder::DeviceBuffer<char> workspace_;
};

template <class T>
ladder::Launcher<Spmv<T>> prepare(const Spmv<T>& arrays, const ladder::Setup&) {
  return Plan<T>(arrays);
}

const BothTypes variants([]<class T>(T) {
  ladder::AddVariant<Spmv<T>>(ladder::VariantInfo{.name = "cusparse",
                                                  .change = "cusparseSpMV",
                                                  .kind = ladder::Kind::peer,
                                                  .plans_on_arrays = true},
                              prepare<T>);
});

}  // namespace
