#include <string>

#include "variants/bioheat/parts/fused/tile_copies.cuh"

namespace bioheat::fused {
namespace {

/// Through the runtime, so that the program still starts where there is no driver.
decltype(&cuTensorMapEncodeTiled) find_encoder() {
  constexpr auto kName = "cuTensorMapEncodeTiled";
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  ladder::check(cudaGetDriverEntryPointByVersion(kName, &function, 12000, cudaEnableDefault));
#else
  ladder::check(cudaGetDriverEntryPoint(kName, &function, cudaEnableDefault));
#endif
  if (function == nullptr) throw ladder::Unsupported("the driver has no tensor maps");
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

}  // namespace

CUtensorMap TileCopies::tensor_map(const void* volume, CUtensorMapDataType type, std::size_t bytes,
                                   const Grid& grid) {
  static const auto encode = find_encoder();
  const cuuint64_t pitch = grid.pitch, rows = grid.ny, planes = grid.nz;
  const cuuint64_t sides[] = {pitch, rows, planes};
  const cuuint64_t strides[] = {pitch * bytes, pitch * rows * bytes};
  const cuuint32_t tile[] = {kTileWidth, kTileHeight, 1}, every_element[] = {1, 1, 1};
  CUtensorMap map;
  const CUresult result =
      encode(&map, type, 3, const_cast<void*>(volume), sides, strides, tile, every_element,
             CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
             CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (result != CUDA_SUCCESS) {
    throw std::runtime_error("the driver refused a tensor map: error " + std::to_string(result));
  }
  return map;
}

}  // namespace bioheat::fused
