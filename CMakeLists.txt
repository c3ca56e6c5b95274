cmake_minimum_required(VERSION 3.25)
project(Ladder VERSION 0.1.0 LANGUAGES CXX)

option(LADDER_BUILTIN "Build the built-in problems and the example" ${PROJECT_IS_TOP_LEVEL})
option(LADDER_KERNELS "Build Ladder::kernels even without LADDER_BUILTIN" OFF)
option(LADDER_PROGRAM_ONLY "Build `ladder`, but no library, example or benchmark" OFF)
option(LADDER_TESTS "Build the tests" OFF)
option(LADDER_WERROR "Treat warnings as errors" OFF)
option(LADDER_UNITY "Compile each folder of the harness as one file" ON)
set(LADDER_PROBLEMS "" CACHE STRING "The built-in problems to build; empty for all")

# Ladder::kernels is a shared library of the same objects.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_program(LADDER_CCACHE ccache)
if(LADDER_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths from the checkout, its build folders and other checkouts share their objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${LADDER_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Studies.cmake)
include(cmake/Layout.cmake)

# In someone else's project, only what that project links is built.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT LADDER_BUILTIN)
  set(on_demand EXCLUDE_FROM_ALL)
else()
  set(on_demand "")
endif()
add_subdirectory(harness ${on_demand})

if(LADDER_BUILTIN OR PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  # Without problems it still has `new`, `report` and `compare`.
  ladder_add_study(ladder)
endif()

if(LADDER_BUILTIN OR LADDER_KERNELS)
  file(GLOB known_problems CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/problems problems/*)
  if(NOT LADDER_PROBLEMS)
    set(LADDER_PROBLEMS ${known_problems})
  endif()
  foreach(problem IN LISTS LADDER_PROBLEMS)
    if(NOT problem IN_LIST known_problems)
      message(FATAL_ERROR "LADDER_PROBLEMS: there is no '${problem}'; choose from ${known_problems}")
    endif()
    add_subdirectory(problems/${problem} ${on_demand})
  endforeach()
  if(NOT LADDER_PROGRAM_ONLY)
    add_subdirectory(bindings)
  endif()
endif()

include(cmake/Package.cmake)

if(LADDER_BUILTIN)
  list(TRANSFORM LADDER_PROBLEMS PREPEND ladder_ OUTPUT_VARIABLE problem_targets)
  target_link_libraries(ladder PRIVATE ${problem_targets})
endif()

if(LADDER_BUILTIN AND NOT LADDER_PROGRAM_ONLY)
  add_subdirectory(examples/axpy)
  add_subdirectory(examples/square)
  add_subdirectory(benchmarks)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  include(cmake/Notices.cmake)
  include(cmake/Archive.cmake)
endif()

if(LADDER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
