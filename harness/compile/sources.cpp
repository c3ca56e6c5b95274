#include "compile/sources.hpp"

#include <fmt/format.h>

#include <regex>
#include <set>

#include "core/kernel_build.hpp"
#include "core/program_digest.hpp"
#include "core/text.hpp"
#include "ladder/files.hpp"
#include "ladder/random.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

/// In `folder`, or else on the include path.
std::optional<fs::path> find_header(const fs::path& folder, const std::string& name) {
  std::vector<std::string> folders = kernel_build().includes;
  folders.insert(folders.begin(), folder);
  for (const fs::path place : folders) {
    std::error_code missing;
    if (is_regular_file(place / name, missing)) return canonical(place / name);
  }
  return {};
}

/// Follows every #include, whatever condition it is under.
void gather(const fs::path& file, std::set<fs::path>& seen, std::string& all) {
  if (!seen.insert(file).second) return;
  static const std::regex kInclude(R"(^\s*#\s*include\s*(?:[<"]([^>"]+))?)");
  const std::string text = read_text(file);
  all += text;
  for (const std::string& line : split(text, '\n')) {
    std::smatch match;
    const std::string start = line.substr(0, 1024);  // A regex recurses over its whole subject.
    if (!start.contains("include") || !std::regex_search(start, match, kInclude)) continue;
    if (!match[1].matched) {
      // A macro names the file, so only the program tells whether it has changed.
      all += std::to_string(program_digest());
    } else if (const auto stand_in = stand_in_headers().find(match[1]);
               stand_in != stand_in_headers().end()) {
      all += stand_in->second;
    } else if (const auto header = find_header(file.parent_path(), match[1])) {
      gather(*header, seen, all);
    }
  }
}

fs::path locate(const Variant& variant, const KernelSource& source) {
  fs::path folder;
  // The variant's own path may be relative, from a build folder that is no longer there.
  for (const fs::path from : kernel_build().folders) {
    folder = (from / variant.file).parent_path().lexically_normal();
    if (exists(folder / fs::path(variant.file).filename())) break;
  }
  if (const auto found = find_header(folder, source.file)) return *found;
  throw InputError(fmt::format(
      "other settings of '{}' are compiled from {}, which is not in {} or on the include path. The "
      "sources must be where they were when the program was built",
      variant.info.name, source.file, folder.string()));
}

}  // namespace

const KernelFile& kernel_file(const Variant& variant, const KernelSource& source) {
  static std::map<const KernelSource*, KernelFile> known;
  if (known.contains(&source)) return known.at(&source);
  const fs::path path = locate(variant, source);
  std::set<fs::path> seen;
  std::string text;
  gather(path, seen, text);
  for (const std::string& macro : source.macros) {
    if (text.contains(macro)) continue;
    throw InputError(fmt::format("the macro {} appears nowhere in {}", macro, path.string()));
  }
  if (const auto ours = find_header({}, "ladder/device_only.hpp")) gather(*ours, seen, text);
  return known[&source] = {path, text_digest(text)};
}

const std::map<std::string, std::string>& stand_in_headers() {
  static const auto headers = [] {
    const std::string into_std =
        "namespace cuda::std {}\nnamespace std { using namespace ::cuda::std; }\n";
    std::map<std::string, std::string> all;
    for (const std::string name :
         {"array", "bit", "cassert", "cfloat", "climits", "cmath", "complex", "concepts", "cstddef",
          "cstdint", "functional", "limits", "tuple", "type_traits", "utility"}) {
      all[name] = fmt::format("#pragma once\n#include <cuda/std/{}>\n{}", name, into_std);
    }
    for (const std::string name : {"assert", "float", "limits", "math", "stddef", "stdint"}) {
      all[name + ".h"] = fmt::format("#include <c{}>\n", name);
    }
    // NVRTC has built in what device code needs of these.
    for (const char* name : {"cstdio", "cstdlib", "cstring", "stdio.h", "stdlib.h", "string.h",
                             "cuda.h", "cuda_runtime.h", "device_launch_parameters.h"}) {
      all[name] = "";
    }
    all["ladder/ladder.hpp"] = all["ladder/variant.hpp"] = all["ladder/cuda.cuh"] =
        all["ladder/kernel_tools.cuh"] = all["ladder/tunable.cuh"] =
            "#include <ladder/device_only.hpp>\n";
    all["ladder/narrow.hpp"] =
        "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n#include <cuda_fp8.h>\n";
    return all;
  }();
  return headers;
}

}  // namespace ladder
