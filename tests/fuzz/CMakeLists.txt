# The fuzzers need clang and sanitizers, so they are a project of their own. scripts/fuzz builds it.
cmake_minimum_required(VERSION 4.4)
project(LadderFuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)

set(sanitizers address,undefined,float-cast-overflow)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers}
                    -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,${sanitizers})
include_directories(${root} ${root}/harness ${root}/harness/include)
include_directories(SYSTEM ${NIFTI_INCLUDE_DIR})

set(core_sources array convert fields memory parallel parameters spare_memory text)
list(TRANSFORM core_sources REPLACE .+ ${root}/harness/core/\\0.cpp)
file(GLOB io_sources CONFIGURE_DEPENDS ${root}/harness/io/*.cpp)
add_library(core STATIC ${core_sources} ${io_sources})
target_link_libraries(core PUBLIC fmt::fmt)

# fuzzer(name sources...) builds name.cpp with those of the sources that match the globs.
function(fuzzer name)
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB sources CONFIGURE_DEPENDS ${name}.cpp ${ARGN})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE core)
endfunction()

fuzzer(words harness/profile/ncu_counters.cpp harness/profile/ncu_csv.cpp
       harness/profile/nsys_trace.cpp harness/profile/sass.cpp)
fuzzer(results harness/results/*.cpp harness/report/*.cpp)
fuzzer(arrays problems/fourier/*_file*.cpp problems/overlap_add/files.cpp)
fuzzer(table)
fuzzer(xyz problems/fourier/xyz_file.cpp)
fuzzer(nifti problems/bioheat/nifti.cpp)
target_link_libraries(results PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(nifti PRIVATE nifti2 znz z)
