// The tensor cores' ceilings, from loops of nothing but matrix instructions. Which instruction is
// the fastest depends on the card, so the loops are PTX that the driver compiles.
#include "gpu/tensor_ceilings.hpp"

#include <cuda.h>

#include "gpu/lazy_library.hpp"
#include "gpu/peak_rate.hpp"

namespace ladder {
namespace {

constexpr int kThreads = 256;
constexpr int kRepeats = 512;
/// Instructions in one repeat. A warp's have accumulators of their own, which hides their latency.
constexpr int kChains = 8;

struct Instruction {
  FlopsField unit;
  /// The cards that it is for. Those of sm_100 to sm_119 are faster than any of these can show.
  int first_card;
  int last_card;
  int m, n, k;
  const char* types;
  /// A thread's registers for the accumulator and for the two operands. Without the operands, it is
  /// an instruction of a group of four warps, which reads them from shared memory.
  int accumulators, a, b;
  const char* ptx_version = "7.8";
};

constexpr Instruction kInstructions[] = {
    {&Flops::tensor_tf32, 90, 90, 64, 256, 8, "f32.tf32.tf32", 128, 0, 0, "8.0"},
    {&Flops::tensor_fp16, 90, 90, 64, 256, 16, "f32.f16.f16", 128, 0, 0, "8.0"},
    {&Flops::tensor_bf16, 90, 90, 64, 256, 16, "f32.bf16.bf16", 128, 0, 0, "8.0"},
    {&Flops::tensor_fp8, 90, 90, 64, 256, 32, "f32.e4m3.e4m3", 128, 0, 0, "8.0"},
    {&Flops::tensor_fp64, 90, 90, 16, 8, 16, "f64.f64.f64.f64", 4, 8, 4},
    {&Flops::tensor_fp16, 75, 75, 16, 8, 8, "f16.f16.f16.f16", 2, 2, 1},
    {&Flops::tensor_tf32, 80, 89, 16, 8, 8, "f32.tf32.tf32.f32", 4, 4, 2},
    {&Flops::tensor_fp16, 80, 89, 16, 8, 16, "f16.f16.f16.f16", 2, 4, 2},
    {&Flops::tensor_bf16, 80, 89, 16, 8, 16, "f32.bf16.bf16.f32", 4, 4, 2},
    {&Flops::tensor_fp64, 80, 89, 8, 8, 4, "f64.f64.f64.f64", 2, 1, 1},
    {&Flops::tensor_fp8, 89, 89, 16, 8, 32, "f16.e4m3.e4m3.f16", 2, 4, 2, "8.7"}};

bool serves(const Instruction& instruction, int card) {
  const int like = card / 10 == 12 ? 89 : card;  // The RTX 50 cards have Ada's instructions.
  return instruction.first_card <= like && like <= instruction.last_card;
}

bool is_of_four_warps(const Instruction& instruction) { return instruction.a == 0; }

/// "{d4, d5}", or with `step` 0 "{d4, d4}".
std::string registers(const char* name, int first, int count, int step = 1) {
  std::string list;
  for (int i = 0; i < count; ++i)
    list += (i > 0 ? ", " : "{") + (name + std::to_string(first + i * step));
  return list + "}";
}

std::string one_repeat(const Instruction& i) {
  const std::string shape =
      "m" + std::to_string(i.m) + "n" + std::to_string(i.n) + "k" + std::to_string(i.k);
  std::string text;
  for (int chain = 0; chain < kChains; ++chain) {
    if (is_of_four_warps(i)) {
      text += "wgmma.mma_async.sync.aligned." + shape + "." + i.types + " " +
              registers("d", 0, i.accumulators) + ", tile_a, tile_b, 1, 1, 1" +
              (i.k == 16 ? ", 0, 0;\n" : ";\n");
    } else {
      const std::string sum = registers("d", chain * i.accumulators, i.accumulators);
      text += "mma.sync.aligned." + shape + ".row.col." + i.types + " ";
      text += sum + ", " + registers("x", 0, i.a, 0) + ", " + registers("x", 0, i.b, 0) + ", ";
      text += sum + ";\n";
    }
  }
  if (!is_of_four_warps(i)) return text;
  return "wgmma.fence.sync.aligned;\n" + text +
         "wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;\n";
}

/// The operands are zeros, which draw the least power, so that the clock stays at its highest.
std::string loop_of(const Instruction& i) {
  const bool wide = i.unit == &Flops::tensor_fp64;
  const std::string bits = wide ? ".b64 " : ".b32 ";
  const int sums = is_of_four_warps(i) ? i.accumulators : kChains * i.accumulators;
  std::string text = std::string(".version ") + i.ptx_version + "\n.target sm_" +
                     std::to_string(i.first_card) + (is_of_four_warps(i) ? "a" : "") + R"(
.address_size 64
.visible .entry loop(.param .u64 zeros) {
.shared .align 1024 .b8 tiles[40960];
.reg .b64 data, tile_a, tile_b;
.reg .b32 at, end, left;
.reg .pred more;
ld.param.u64 data, [zeros];
mov.u32 at, %tid.x;
mov.u32 end, tiles;
mad.lo.u32 at, at, 4, end;
cvt.u64.u32 tile_a, end;
add.u32 end, end, 40960;
clear:
st.shared.b32 [at], 0;
add.u32 at, at, 1024;
setp.lt.u32 more, at, end;
@more bra clear;
bar.sync 0;
shr.u64 tile_a, tile_a, 4;
and.b64 tile_a, tile_a, 0x3fff;
or.b64 tile_a, tile_a, 0x4000004000010000;
add.u64 tile_b, tile_a, 512;
)";
  text +=
      ".reg " + bits + "x0, d<" + std::to_string(sums) + ">;\nld.global" + bits + "x0, [data];\n";
  for (int d = 0; d < sums; ++d)
    text += "ld.volatile.global" + bits + "d" + std::to_string(d) + ", [data];\n";
  text += "mov.u32 left, " + std::to_string(kRepeats) + ";\nrepeat:\n" + one_repeat(i) +
          "sub.u32 left, left, 1;\nsetp.ne.u32 more, left, 0;\n@more bra.uni repeat;\n";
  for (int d = 0; d < sums; ++d) text += "or" + bits + "x0, x0, d" + std::to_string(d) + ";\n";
  return text + "st.global" + bits + "[data], x0;\n}\n";
}

const LazyLibrary& driver() {
  static const LazyLibrary library("cuda", 1, "");
  return library;
}

void unload(CUmodule module) { LADDER_LAZY(driver(), cuModuleUnload)(module); }

double rate_of(const Instruction& instruction, Gpu& gpu) {
  CUmodule loaded = nullptr;
  // A driver can be too old for an instruction that its card has.
  if (LADDER_LAZY(driver(), cuModuleLoadData)(&loaded, loop_of(instruction).c_str()) !=
      CUDA_SUCCESS)
    return 0;
  const Owned<CUmod_st, unload> module(loaded);
  const auto require = [](CUresult result) {
    if (result != CUDA_SUCCESS)
      throw std::runtime_error("the driver failed with status " + std::to_string(result));
  };
  CUfunction loop = nullptr;
  require(LADDER_LAZY(driver(), cuModuleGetFunction)(&loop, loaded, "loop"));
  const Bytes zeros = gpu.allocate(8);
  gpu.fill(zeros.get(), std::byte{0}, 8);
  void* address = zeros.get();
  void* arguments[] = {&address};

  const bool of_four = is_of_four_warps(instruction);
  const int blocks = (of_four ? 1 : 8) * gpu.card().multiprocessors;
  const double issued =
      1.0 * blocks * kThreads / (of_four ? 4 * kWarpSize : kWarpSize) * kRepeats * kChains;
  return peak_rate(2 * issued * instruction.m * instruction.n * instruction.k, gpu, [&] {
    require(LADDER_LAZY(driver(), cuLaunchKernel)(loop, blocks, 1, 1, kThreads, 1, 1, 0,
                                                  gpu.stream(), arguments, nullptr));
  });
}

}  // namespace

double measure_tensor_ceiling(Gpu& gpu, FlopsField unit) {
  for (const Instruction& instruction : kInstructions) {
    if (instruction.unit == unit && serves(instruction, gpu.card().capability))
      return rate_of(instruction, gpu);
  }
  return 0;
}

}  // namespace ladder
