include(../cmake/Harness.cmake)
include(../cmake/NewStudy.cmake)
include(../cmake/Page.cmake)

file(GLOB base_sources CONFIGURE_DEPENDS core/*.cpp io/*.cpp)
add_library(ladder_base STATIC ${base_sources})
target_compile_features(ladder_base PUBLIC cxx_std_23)
target_include_directories(ladder_base PUBLIC include PRIVATE .)
target_link_libraries(ladder_base PUBLIC OpenMP::OpenMP_CXX PRIVATE fmt::fmt)

file(GLOB command_sources CONFIGURE_DEPENDS
     check/*.cpp compile/*.cpp measure/*.cpp worker/*.cpp tune/*.cpp results/*.cpp report/*.cpp
     report/page/*.cpp profile/*.cpp cli/*.cpp module/*.cpp)
_ladder_embed_example(${CMAKE_CURRENT_BINARY_DIR}/example.cpp)
_ladder_embed_page(${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp)
add_library(ladder_commands STATIC ${command_sources} ${CMAKE_CURRENT_BINARY_DIR}/example.cpp
            ${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp)
target_include_directories(ladder_commands PUBLIC .)
target_link_libraries(ladder_commands PUBLIC ladder_base fmt::fmt nlohmann_json::nlohmann_json
                      PRIVATE benchmark::benchmark CLI11::CLI11)

# A folder compiles as one file in well under half the time, since its files share their templates.
foreach(source IN LISTS base_sources command_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# Ladder::kernels takes the rest of core/, and has no registry.
set_source_files_properties(core/default_inputs.cpp core/instance.cpp core/needs.cpp core/progress.cpp core/registry.cpp
                            core/trial_shapes.cpp core/kernel_name.cpp core/program_digest.cpp core/variant_code.cpp
                            PROPERTIES UNITY_GROUP registry)
# The unit tests take the rest of worker/, and have no build to describe.
set_source_files_properties(worker/worker.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(ladder_base ladder_commands PROPERTIES UNITY_BUILD ${LADDER_UNITY} UNITY_BUILD_MODE GROUP)

# A module and the Python package must agree on the types that pass between them.
set(interface "")
foreach(header core/self.hpp gpu/kernels.hpp module/module.hpp array build_info call flops parameters problem type variant)
  string(REGEX REPLACE "^[a-z_]+$" "include/ladder/\\0.hpp" header ${header})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(MD5 interface "${interface}${text}")
endforeach()
set_target_properties(ladder_commands PROPERTIES LADDER_INTERFACE "LADDER_INTERFACE=\"${interface}\"")
set_source_files_properties(module/module.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS $<TARGET_PROPERTY:ladder_commands,LADDER_INTERFACE>)

_ladder_complete_harness(${CMAKE_CURRENT_SOURCE_DIR})

foreach(target ladder_base ladder_commands ladder_core ladder_gpu ladder_harness)
  ladder_warnings(${target})
endforeach()

# What the built-in problems link in place of cuBLAS and cuFFT.
if(LADDER_CUDA AND (LADDER_BUILTIN OR LADDER_KERNELS))
  add_library(ladder_lazy_libraries STATIC libraries/lazy_cublas.cpp libraries/lazy_cufft.cpp)
  target_include_directories(ladder_lazy_libraries PRIVATE .)
  target_link_libraries(ladder_lazy_libraries PRIVATE ladder_core)
  target_compile_definitions(ladder_lazy_libraries PRIVATE
                             "LADDER_CUDA_LIBRARIES=\"$<TARGET_FILE_DIR:CUDA::cublas>\"")
  ladder_warnings(ladder_lazy_libraries)
endif()
