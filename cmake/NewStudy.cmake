# Writes the source file `output`, which gives `ladder new` the text of examples/axpy and
# examples/python.
function(_ladder_embed_example output)
  set(files "")
  foreach(name axpy/CMakeLists.txt axpy/axpy.hpp axpy/axpy.cpp axpy/kernels.cu python/study.py python/kernels.cu)
    set(file ${Ladder_SOURCE_DIR}/examples/${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(APPEND files "{\"${name}\", R\"example(${text})example\"},\n")
  endforeach()
  _ladder_installed_path(package ${CMAKE_INSTALL_BINDIR} ${LADDER_INSTALL_PACKAGEDIR})
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "cli/example.hpp"
std::vector<ladder::ExampleFile> ladder::example_files() { return {@files@}; }
const char* const ladder::kInstalledPackage = R"=(@package@)=";
]])
endfunction()
