# Ladder::kernels: the five problems behind a C interface.
set(problems bioheat fourier overlap_add peak teukolsky)
foreach(problem IN LISTS problems)
  if(NOT TARGET ladder_${problem})
    message(STATUS "Ladder: without ${problem}, Ladder::kernels is not built")
    return()
  endif()
  list(APPEND objects $<TARGET_OBJECTS:ladder_${problem}>)
endforeach()

# From an archive the linker takes only what `best` and `cpu_threads` reach: no declaration, other
# step, peer or file format. Were they to reach one, --no-undefined would say so.
add_library(ladder_variants STATIC ${objects})
set_target_properties(ladder_variants PROPERTIES LINKER_LANGUAGE CXX)

list(TRANSFORM problems REPLACE .+ src/\\0.cpp OUTPUT_VARIABLE sources)
add_library(ladder_kernels SHARED ${sources} src/csource.cpp src/description.cpp
            src/no_registry.cpp src/plan.cpp src/run_array.cpp src/status.cpp)
add_library(Ladder::kernels ALIAS ladder_kernels)
target_include_directories(
  ladder_kernels
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${Ladder_SOURCE_DIR} ${Ladder_SOURCE_DIR}/harness)
target_link_libraries(ladder_kernels PRIVATE ladder_variants Ladder::core fmt::fmt)
if(LADDER_CUDA)
  target_sources(ladder_kernels PRIVATE src/device.cu)
  target_compile_definitions(ladder_kernels PRIVATE LADDER_WITH_CUDA)
  target_link_libraries(ladder_kernels PRIVATE CUDA::cufft ${CMAKE_DL_LIBS})
else()
  target_sources(ladder_kernels PRIVATE src/no_device.cpp)
endif()
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(ladder_kernels PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
set_target_properties(
  ladder_kernels
  PROPERTIES EXPORT_NAME kernels
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
             LINK_DEPENDS ${exports})
if(NOT SKBUILD) # A wheel would hold a copy for each link.
  set_target_properties(ladder_kernels PROPERTIES VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
ladder_warnings(ladder_kernels)

# The tests need the module; so may a project that has Ladder as a subdirectory.
if(LADDER_TESTS)
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  else()
    unset(CMAKE_Fortran_COMPILER CACHE) # Look again next time.
  endif()
endif()
include(cmake/LadderFortran.cmake)
set(module_source ${CMAKE_CURRENT_SOURCE_DIR}/fortran/ladder_kernels.f90)
_ladder_add_fortran_module(${module_source})

# The library's part of the package: first in the build folder, and then as installed.
install(TARGETS ladder_kernels EXPORT LadderKernels)
export(EXPORT LadderKernels NAMESPACE Ladder:: FILE ${PROJECT_BINARY_DIR}/LadderKernelsTargets.cmake)
configure_file(cmake/LadderFortran.cmake ${PROJECT_BINARY_DIR} COPYONLY)
configure_file(cmake/LadderKernels.cmake.in ${PROJECT_BINARY_DIR}/LadderKernels.cmake @ONLY)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Ladder)
install(FILES include/ladder/kernels.h ${module_source} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ladder)
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/Ladder ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(module_source "\${CMAKE_CURRENT_LIST_DIR}/${headers}/ladder/ladder_kernels.f90")
configure_file(cmake/LadderKernels.cmake.in LadderKernels.cmake @ONLY)
install(EXPORT LadderKernels FILE LadderKernelsTargets.cmake NAMESPACE Ladder:: DESTINATION ${package})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/LadderKernels.cmake cmake/LadderFortran.cmake
        DESTINATION ${package})
