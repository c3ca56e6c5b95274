// In skip_fixed every thread's copies queue up with the wavefront's shared-memory traffic and
// shuffles. Here Hopper's tensor memory accelerator (TMA) brings whole tiles, past that queue, and
// fills in what lies outside the body. Watch: instructions, and the stall reasons.
#include <cuda.h>

#include <string>

#include "variants/bioheat/parts/fused/launcher.cuh"
#include "variants/bioheat/parts/sources.hpp"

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

/// Tells the accelerator the shape of a volume and of its tiles.
CUtensorMap tensor_map(const void* volume, CUtensorMapDataType type, std::size_t bytes,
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

}  // namespace

/// Takes the place of ThreadCopies: one thread asks for whole tiles of the planes ahead.
class TileCopies {
 public:
  static constexpr int kCapability = 90;
  /// The rows of a tensor must start at multiples of 16 bytes.
  static constexpr int kCodePadding = 16 / sizeof(Code);

  struct alignas(128) Shared {
    Stage stages[kStages];
    /// An mbarrier for each stage, which counts the bytes as they land.
    std::uint64_t arrivals[kStages];
  };
  struct Sources {
    CUtensorMap rise;
    CUtensorMap heat;
    CUtensorMap sink;
    CUtensorMap codes;
  };

  static Sources describe(const Volumes& volumes, const Grid& grid) {
    const auto floats = [&](const float* volume) {
      return tensor_map(volume, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, sizeof(float), grid);
    };
    return {floats(volumes.rise), floats(volumes.heat),
            volumes.sink != nullptr ? floats(volumes.sink) : CUtensorMap{},
            tensor_map(volumes.codes, CU_TENSOR_MAP_DATA_TYPE_UINT16, sizeof(Code),
                       grid.padded(kCodePadding))};
  }

  __device__ TileCopies(Shared& shared, const Sources& sources, const Grid&, const Piece& piece,
                        int end, bool has_sink)
      : shared_(shared),
        sources_(sources),
        has_sink_(has_sink),
        corner_(make_int2(piece.corner_x, piece.corner_y)),
        end_(end) {
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x == 0) {
      for (int stage = 0; stage < kStages; ++stage) {
        asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(arrival(stage)));
      }
      asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    }
#endif
    __syncthreads();
  }

  /// Voxels outside the tensor arrive as zeros.
  __device__ void request(int stage, int z) const {
#if __CUDA_ARCH__ >= 900
    if (threadIdx.x != 0 || z >= end_) return;
    Stage& to = shared_.stages[stage];
    const unsigned bytes = sizeof(Stage) - (has_sink_ ? 0 : sizeof(Stage::sink));
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(arrival(stage)),
                 "r"(bytes));
    const auto copy = [&](void* tile, const CUtensorMap& tensor) {
      asm volatile(
          "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
          "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(tile)),
          "l"(&tensor), "r"(corner_.x), "r"(corner_.y), "r"(z), "r"(arrival(stage)));
    };
    copy(to.rise, sources_.rise);
    copy(to.heat, sources_.heat);
    copy(to.codes, sources_.codes);
    if (has_sink_) copy(to.sink, sources_.sink);
#endif
  }

  __device__ Arrival take(int stage, int) {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "{ .reg .pred landed;\n"
        "again: mbarrier.try_wait.parity.shared.b64 landed, [%0], %1;\n"
        "@!landed bra again; }" ::"r"(arrival(stage)),
        "r"(lap_)
        : "memory");
#endif
    if (stage == kStages - 1) lap_ ^= 1;
    return shared_.stages[stage].read(has_sink_);
  }

  /// Every plane that was requested has been awaited.
  __device__ void finish() const {}

 private:
  __device__ unsigned arrival(int stage) const { return shared_address(&shared_.arrivals[stage]); }

  Shared& shared_;
  const Sources& sources_;
  bool has_sink_;
  int2 corner_;
  int end_;
  unsigned lap_ = 0;
};

}  // namespace bioheat::fused

namespace bioheat {
namespace {

using Passes = fused::Passes<fused::TileCopies>;

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return tile_copies(shapes, setup, {.trim = without_fixed_ends});
}

const AddVariant variant({.name = "tile_copies",
                          .parent = "skip_fixed",
                          .change = "tiles copied by the tensor memory accelerator",
                          .techniques = {"on_chip"},
                          .contender = true,
                          .sources = with_fused_passes({"13_skip_fixed.cu"})},
                         prepare);

}  // namespace

bool has_tile_copies(const ladder::Card& card) { return Passes::supported(card); }

Launcher tile_copies(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options) {
  return Passes::prepare(shapes, setup, options);
}

}  // namespace bioheat
