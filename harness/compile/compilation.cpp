#include "compile/compilation.hpp"

#include <fmt/format.h>

#include <fstream>
#include <ranges>
#include <sstream>

#include "compile/sources.hpp"
#include "core/instance.hpp"
#include "core/kernel_build.hpp"
#include "core/kernel_name.hpp"
#include "core/program_digest.hpp"
#include "core/text.hpp"
#include "core/user_folders.hpp"

namespace ladder {
namespace {

constexpr std::uintmax_t kMostCachedBytes = std::uintmax_t{2} << 30;
constexpr int kCacheFormat = 2;

/// Those of nvcc's options that change device code, and that NVRTC has too.
std::vector<std::string> options_of_build() {
  static const std::vector<std::string> kSwitches = {"use_fast_math", "restrict",
                                                     "extra-device-vectorization"};
  static const std::vector<std::string> kWithValues = {
      "fmad", "ftz", "prec-div", "prec-sqrt", "maxrregcount", "Xptxas", "ptxas-options", "D", "I"};
  const KernelBuild& build = kernel_build();
  auto options = build.includes |
                 std::views::transform([](const auto& folder) { return "-I" + folder; }) |
                 std::ranges::to<std::vector>();
  for (const std::string& definition : build.definitions) options.push_back("-D" + definition);
  for (std::size_t i = 0; i < build.options.size(); ++i) {
    const std::string& word = build.options[i];
    const std::string bare = word.substr(std::min(word.find_first_not_of('-'), word.size()));
    if (contains(kWithValues, bare) && i + 1 < build.options.size()) {
      options.push_back(word + (bare.size() > 1 ? "=" : "") + build.options[++i]);
    } else if (contains(kSwitches, bare) || contains(kWithValues, bare.substr(0, bare.find('='))) ||
               word.starts_with("-D") || word.starts_with("-I")) {
      options.push_back(word);
    }
  }
  return options;
}

/// A cache file is the digest of the rest, the symbol and the signature, each on a line, and then
/// the code.
std::string sealed(const Cubin& cubin) {
  const std::string rest = cubin.symbol + "\n" + cubin.signature + "\n" + cubin.code;
  return std::to_string(text_digest(rest)) + "\n" + rest;
}

/// Nothing for a file that is missing, damaged or still being written.
std::optional<Cubin> read_cubin(const std::filesystem::path& path) {
  std::stringstream file;
  file << std::ifstream(path, std::ios::binary).rdbuf();
  Cubin cubin;
  std::string digest;
  for (std::string* line : {&digest, &cubin.symbol, &cubin.signature}) std::getline(file, *line);
  cubin.code.assign(std::istreambuf_iterator<char>(file), {});
  return sealed(cubin) == file.view() ? std::optional(cubin) : std::nullopt;
}

std::string first_error(const std::string& log) {
  const std::vector<std::string> lines = split(log, '\n');
  const auto found =
      std::ranges::find_if(lines, [](const std::string& line) { return line.contains("error"); });
  std::string error = found != lines.end() ? *found : lines.front();
  if (error.contains("open source file")) error += "; a kernel's file must hold device code alone";
  return error;
}

bool is_built(const Variant& variant, const KernelSource& source, const Parameters& knobs) {
  const Parameters defaults = with_settings(variant.info.knobs, {});
  return !source.built_name.empty() && to_settings(compiled_knobs(source, knobs)) ==
                                           to_settings(compiled_knobs(source, defaults));
}

}  // namespace

std::uint64_t digest_of_compiled(const Variant& variant, const Parameters& knobs) {
  std::uint64_t digest = 0;
  for (const KernelSource& source : variant.info.kernels) {
    if (!is_built(variant, source, knobs)) digest += kernel_file(variant, source).digest;
  }
  return digest;
}

std::optional<Compilation> compilation_of(const Variant& variant, const KernelSource& source,
                                          const Parameters& knobs, int capability) {
  if (is_built(variant, source, knobs)) return {};
  const KernelFile& file = kernel_file(variant, source);
  Compilation compilation{file.path, name_at(source, knobs), options_of_build()};
  std::vector<std::string>& options = compilation.options;
  for (const std::string& macro : source.macros) {
    std::erase_if(options, [&](const std::string& option) {
      return (option + "=").starts_with("-D" + macro + "=");
    });
    options.push_back(fmt::format("-D{}={}", macro, as_code(knobs.at(macro))));
  }
  // The code is for this card alone, so it may use the instructions that later ones lack.
  options.push_back(fmt::format("-arch=sm_{}{}", capability, capability >= 90 ? "a" : ""));
  // Diagnostic 47 is a macro defined twice: a file that overrode a knob would make all settings
  // one.
  options.insert(options.end(), {"-std=c++20", "-lineinfo", "-default-device", "--diag-error=47"});
  compilation.key = fmt::format(
      "{:016x}",
      text_digest(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", kCacheFormat, nvrtc_identity(), file.digest,
                              compilation.file, compilation.name, join(options, "\n"))));
  return compilation;
}

Cubin compile(const Compilation& compilation) {
  const std::filesystem::path folder = cache_folder("kernels"), path = folder / compilation.key;
  std::error_code unwritable;  // Then it is only compiled again.
  if (const auto cubin = folder.empty() ? std::nullopt : read_cubin(path)) {
    last_write_time(path, std::filesystem::file_time_type::clock::now(), unwritable);
    return *cubin;
  }
  Cubin cubin;
  try {
    cubin = compile_with_nvrtc(compilation.file, compilation.name, compilation.options,
                               stand_in_headers());
  } catch (const CompileError& log) {
    throw CompileError(first_error(log.what()));
  }
  if (folder.empty()) return cubin;
  create_directories(folder, unwritable);
  std::ofstream(path, std::ios::binary) << sealed(cubin);
  return cubin;
}

void load_kernels(const Variant& variant, Setup& setup) {
  for (const KernelSource& source : variant.info.kernels) {
    const auto compilation = compilation_of(variant, source, setup.knobs, setup.card.capability);
    setup.kernels[source.built] =
        compilation ? load_kernel(compile(*compilation)) : load_kernel(source.built);
  }
}

void trim_kernel_cache() { trim_cache(cache_folder("kernels"), kMostCachedBytes); }

}  // namespace ladder
