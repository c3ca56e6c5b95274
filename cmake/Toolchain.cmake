# What a study is compiled with: a release build, OpenMP, and CUDA where there is a compiler. Both
# Ladder's own build and a project that uses an installed Ladder include this.
option(LADDER_CUDA "Build the GPU variants where nvcc is found" ON)
set(LADDER_CPU_ARCH native CACHE STRING "The -march of CPU variants; empty for the compiler's default")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Ladder needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name another in CXX, and configure a new build folder.")
endif()

# Also in someone else's project: the times of an unoptimised build mean nothing.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)

set(LADDER_WHY_NO_CUDA "LADDER_CUDA was off")
if(LADDER_CUDA)
  _ladder_find_nvcc(LADDER_WHY_NO_CUDA)
  if(LADDER_WHY_NO_CUDA)
    set(LADDER_CUDA OFF)
  endif()
endif()

if(LADDER_CUDA)
  _ladder_choose_architectures()
  enable_language(CUDA)
  # FindCUDAToolkit would prefer another toolkit's runtime in a system folder to this nvcc's own.
  find_library(CUDA_CUDART cudart PATHS ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
  find_package(CUDAToolkit REQUIRED GLOBAL)
endif()

# For the folders of a project that this folder's variables do not reach.
set_property(GLOBAL PROPERTY LADDER_CUDA ${LADDER_CUDA})
