// What `ladder new` takes from the build. CMake writes the definitions.
#pragma once

#include <string>
#include <vector>

namespace ladder {

struct ExampleFile {
  std::string name;
  std::string text;
};

/// The files of examples/axpy and examples/python, named from examples/.
std::vector<ExampleFile> example_files();

/// The folder of LadderConfig.cmake in an install, from the folder of its programs.
extern const char* const kInstalledPackage;
/// The folder of the LadderConfig.cmake that this program was built with.
extern const char* const kBuiltWithPackage;

}  // namespace ladder
