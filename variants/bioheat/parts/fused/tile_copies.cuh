// One thread asks the tensor memory accelerator for whole tiles of the planes ahead.
#pragma once

#include <cuda.h>

#include "variants/bioheat/parts/fused/pass.cuh"

namespace bioheat::fused {

class TileCopies {
 public:
  static constexpr int kCapability = 90;
  /// The rows of a tensor must start at multiples of 16 bytes.
  static constexpr int kCodePadding = 16 / sizeof(Code);

  struct Shared {
    /// An mbarrier for each stage, which counts the bytes as they land.
    std::uint64_t arrivals[kStages];
  };
  struct Sources {
    CUtensorMap rise;
    CUtensorMap heat;
    CUtensorMap extra;
    CUtensorMap codes;
  };

  static Sources describe(const Volumes& volumes, const Grid& grid) {
    const auto floats = [&](const float* volume) {
      return tensor_map(volume, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, sizeof(float), grid);
    };
    return {floats(volumes.rise), floats(volumes.heat),
            volumes.extra != nullptr ? floats(volumes.extra) : CUtensorMap{},
            tensor_map(volumes.codes, CU_TENSOR_MAP_DATA_TYPE_UINT16, sizeof(Code),
                       grid.padded(kCodePadding))};
  }

  __device__ TileCopies(Shared& shared, Stage* stages, const Sources& sources, const Pass& pass,
                        const Piece& piece, int end)
      : shared_(shared),
        stages_(stages),
        sources_(sources),
        has_extra_(pass.has_extra()),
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
    Stage& to = stages_[stage];
    const unsigned bytes = sizeof(Stage) - (has_extra_ ? 0 : sizeof(Stage::extra));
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
    if (has_extra_) copy(to.extra, sources_.extra);
#endif
  }

  __device__ void await(int stage) {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "{ .reg .pred landed;\n"
        "again: mbarrier.try_wait.parity.shared.b64 landed, [%0], %1;\n"
        "@!landed bra again; }" ::"r"(arrival(stage)),
        "r"(lap_)
        : "memory");
#endif
    if (stage == kStages - 1) lap_ ^= 1;
  }

  /// Every plane that was requested has been awaited.
  __device__ void finish() const {}

 private:
  static CUtensorMap tensor_map(const void* volume, CUtensorMapDataType type, std::size_t bytes,
                                const Grid& grid);

  __device__ unsigned arrival(int stage) const { return shared_address(&shared_.arrivals[stage]); }

  Shared& shared_;
  Stage* stages_;
  const Sources& sources_;
  bool has_extra_;
  int2 corner_;
  int end_;
  unsigned lap_ = 0;
};

}  // namespace bioheat::fused
