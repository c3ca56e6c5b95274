cmake_minimum_required(VERSION 3.25)
project(Ladder VERSION 0.1.0 LANGUAGES CXX)

option(LADDER_CUDA "Build the GPU variants where nvcc is found" ON)
option(LADDER_BUILTIN "Build the built-in problems and the example" ${PROJECT_IS_TOP_LEVEL})
option(LADDER_TESTS "Build the tests" OFF)
option(LADDER_WERROR "Treat warnings as errors" OFF)
set(LADDER_CPU_ARCH native CACHE STRING "The -march of CPU variants; empty for the compiler's default")
set(LADDER_PROBLEMS "" CACHE STRING "The built-in problems to build; empty for all")

# Also in someone else's project: the times of an unoptimised build mean nothing.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# Ladder::kernels is a shared library of the same objects.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Studies.cmake)

add_subdirectory(harness)

if(LADDER_BUILTIN)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(NOT LADDER_PROBLEMS)
    file(GLOB LADDER_PROBLEMS CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/variants variants/*)
  endif()
  ladder_add_study(ladder)
  foreach(problem IN LISTS LADDER_PROBLEMS)
    add_subdirectory(variants/${problem})
    target_link_libraries(ladder PRIVATE ladder_${problem})
  endforeach()
  include(GNUInstallDirs)
  add_subdirectory(bindings)
  add_subdirectory(examples/axpy)
  add_subdirectory(benchmarks)
endif()

if(LADDER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
