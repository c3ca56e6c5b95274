#include <cuda.h>
#include <nvrtc.h>

#include "gpu/kernels.hpp"
#include "gpu/lazy_library.hpp"
#include "ladder/cuda.cuh"

namespace ladder {
namespace {

const LazyLibrary& nvrtc() {
  static const LazyLibrary library("nvrtc", CUDA_VERSION / 1000, LADDER_NVRTC_FOLDER);
  return library;
}

void check_nvrtc(nvrtcResult status) {
  if (status != NVRTC_SUCCESS)
    throw CompileError(LADDER_LAZY(nvrtc(), nvrtcGetErrorString)(status));
}

void destroy(nvrtcProgram program) { LADDER_LAZY(nvrtc(), nvrtcDestroyProgram)(&program); }

template <class GetSize, class Get>
std::string fetch(nvrtcProgram program, GetSize get_size, Get get) {
  std::size_t size = 0;
  check_nvrtc(get_size(program, &size));
  std::string bytes(size, '\0');
  check_nvrtc(get(program, bytes.data()));
  return bytes;
}

}  // namespace

std::string nvrtc_identity() { return std::to_string(CUDA_VERSION) + " " LADDER_NVRTC_FOLDER; }

Cubin compile_with_nvrtc(const std::string& file, const std::string& name,
                         std::vector<std::string> options,
                         const std::map<std::string, std::string>& headers) {
  std::vector<const char*> names, texts, arguments;
  for (const auto& [header, text] : headers) {
    names.push_back(header.c_str());
    texts.push_back(text.c_str());
  }
  const std::string text =
      "#include \"" + file + "\"\ntemplate <class> __device__ char ladder_type;\n";
  const std::string type = "&ladder_type<decltype(&" + name + ")>";
  nvrtcProgram program = nullptr;
  check_nvrtc(LADDER_LAZY(nvrtc(), nvrtcCreateProgram)(&program, text.c_str(), "kernel.cu",
                                                       static_cast<int>(names.size()), texts.data(),
                                                       names.data()));
  const Owned<std::remove_pointer_t<nvrtcProgram>, destroy> owner(program);
  check_nvrtc(LADDER_LAZY(nvrtc(), nvrtcAddNameExpression)(program, name.c_str()));
  check_nvrtc(LADDER_LAZY(nvrtc(), nvrtcAddNameExpression)(program, type.c_str()));

  options.insert(options.end(), {"-I" LADDER_NVRTC_INCLUDES, "-I" LADDER_NVRTC_INCLUDES "/cccl"});
  arguments.reserve(options.size());
  for (const std::string& option : options) arguments.push_back(option.c_str());
  const nvrtcResult status = LADDER_LAZY(nvrtc(), nvrtcCompileProgram)(
      program, static_cast<int>(arguments.size()), arguments.data());
  if (status != NVRTC_SUCCESS) {
    std::string log = fetch(program, LADDER_LAZY(nvrtc(), nvrtcGetProgramLogSize),
                            LADDER_LAZY(nvrtc(), nvrtcGetProgramLog));
    log.pop_back();  // Its terminator.
    if (!log.empty()) throw CompileError(log);
  }
  check_nvrtc(status);
  const auto mangled = [&](const std::string& expression) -> std::string {
    const char* symbol = nullptr;
    check_nvrtc(LADDER_LAZY(nvrtc(), nvrtcGetLoweredName)(program, expression.c_str(), &symbol));
    return symbol;
  };
  return {
      mangled(name), mangled(type),
      fetch(program, LADDER_LAZY(nvrtc(), nvrtcGetCUBINSize), LADDER_LAZY(nvrtc(), nvrtcGetCUBIN))};
}

}  // namespace ladder
