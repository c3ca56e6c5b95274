#include "profile/sass.hpp"

#include <cstdlib>
#include <sstream>

#include "core/text.hpp"

namespace ladder {
namespace {

int number_after(const std::string& line, const char* key) {
  const std::size_t at = line.find(key);
  return at == std::string::npos
             ? 0
             : static_cast<int>(
                   std::strtol(line.c_str() + at + std::string_view(key).size(), nullptr, 10));
}

/// `words` are those after an instruction's address.
void count_instruction(std::istream& words, CompiledKernel& kernel) {
  std::string opcode;
  while (words >> opcode && (opcode.starts_with('@') || opcode == "{")) continue;
  // The compiler loads constants with this one, to spare the other pipes.
  const bool is_move = opcode.starts_with("HFMA2.MMA") || opcode.starts_with("IMAD.MOV");
  opcode = opcode.substr(0, opcode.find_first_of(".;"));
  if (opcode == "NOP") return;  // Padding.
  ++kernel.instructions;
  for (std::size_t i = 0; i < kInstructionClasses.size() && !is_move; ++i) {
    if (kInstructionClasses[i].opcodes.contains(" " + opcode + " ")) ++kernel.by_class[i];
  }
}

}  // namespace

std::vector<CompiledKernel> read_cuobjdump(std::string_view output) {
  std::vector<CompiledKernel> kernels;
  CompiledKernel unit;
  std::size_t first_of_unit = 0, current = 0;
  for (const std::string& line : split(output, '\n')) {
    std::istringstream words(line);
    std::string first, second, third;
    words >> first;
    if (first.starts_with("/*") && first.ends_with("*/") && current < kernels.size()) {
      count_instruction(words, kernels[current]);
      continue;
    }
    words >> second >> third;
    if (first == "arch") {
      unit = {.capability = number_after(line, "sm_")};
      first_of_unit = kernels.size();
    } else if (first == "identifier" && !third.empty()) {
      unit.file = line.substr(line.find('=') + 2);
    } else if (first == "Function" && second == ":") {
      for (current = first_of_unit; current < kernels.size() && kernels[current].symbol != third;)
        ++current;
    } else if (first == "Function" && second.ends_with(':')) {
      kernels.emplace_back(unit).symbol = second.substr(0, second.size() - 1);
    } else if (first.starts_with("REG:") && !kernels.empty()) {
      kernels.back().registers = number_after(line, "REG:");
      kernels.back().stack_bytes = number_after(line, "STACK:");
      kernels.back().shared_bytes = number_after(line, "SHARED:");
    }
  }
  int newest = 0;
  for (const CompiledKernel& kernel : kernels) newest = std::max(newest, kernel.capability);
  std::erase_if(kernels, [&](const CompiledKernel& kernel) { return kernel.capability < newest; });
  return kernels;
}

}  // namespace ladder
