// Kernels as they were compiled, from what cuobjdump prints.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ladder {

struct InstructionClass {
  const char* name;
  /// Each between spaces.
  std::string_view opcodes;
};

/// An opcode that is in none of these counts only in the total.
inline constexpr std::array<InstructionClass, 12> kInstructionClasses = {
    {{"FP32",
      " FADD FMUL FFMA FADD32I FMUL32I FFMA32I FADD2 FMUL2 FFMA2 FMNMX FSEL FSET FSETP MUFU "},
     {"FP64", " DADD DMUL DFMA DSETP "},
     {"FP16", " HADD2 HMUL2 HFMA2 HMNMX2 HSET2 HSETP2 "},
     {"tensor",
      " HMMA IMMA DMMA BMMA QMMA OMMA HGMMA IGMMA QGMMA BGMMA UTCHMMA UTCIMMA UTCQMMA UTCOMMA "},
     {"integer",
      " IADD IADD3 VIADD IMAD IMUL IMNMX VIMNMX IABS ISETP LEA LOP3 SHF PRMT SEL POPC FLO IDP "},
     {"global loads", " LDG LD LDGSTS UTMALDG UBLKCP TEX TLD "},
     {"global stores", " STG ST UTMASTG "},
     {"shared", " LDS STS LDSM STSM "},
     {"local", " LDL STL "},
     {"atomics", " ATOM ATOMG ATOMS RED REDG "},
     {"syncs", " BAR SHFL VOTE MATCH REDUX WARPSYNC MEMBAR SYNCS "},
     {"branches", " BRA BRX JMP CALL RET "}}};

struct CompiledKernel {
  std::string symbol;
  /// The source file that it was compiled from, as nvcc was given it.
  std::string file;
  int capability = 0;
  int registers = 0;
  /// A thread's stack, which holds its spills.
  int stack_bytes = 0;
  int shared_bytes = 0;
  /// In the code, not as executed.
  std::int64_t instructions = 0;
  std::array<std::int64_t, kInstructionClasses.size()> by_class = {};
};

/// From `cuobjdump -res-usage`, with or without `-sass`. Only those of the newest architecture.
std::vector<CompiledKernel> read_cuobjdump(std::string_view output);

}  // namespace ladder
