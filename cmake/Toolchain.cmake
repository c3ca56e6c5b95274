# What a study is compiled with: a release build, OpenMP, and CUDA where there is a compiler. Both
# Ladder's own build and a project that uses an installed Ladder include this.
option(LADDER_CUDA "Build the GPU variants where nvcc is found" ON)
set(LADDER_CPU_ARCH native CACHE STRING "The -march of CPU variants; empty for the compiler's default")

# Also in someone else's project: the times of an unoptimised build mean nothing.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX GLOBAL)

# For the cards in this machine or else for sm_90, unless someone has chosen.
function(_ladder_choose_architectures)
  if(DEFINED ENV{CUDAARCHS})
    return()
  endif()
  # This is how CMake describes its own default, which a project gets by enabling CUDA itself.
  get_property(description CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  if(DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT description STREQUAL "CUDA architectures")
    return()
  endif()
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE cards RESULT_VARIABLE failed ERROR_QUIET)
  string(REPLACE "." "" cards "${cards}")
  string(REGEX MATCHALL "[0-9]+" cards "${cards}")
  list(REMOVE_DUPLICATES cards)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    if(failed OR NOT cards)
      set(cards 90)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${cards}" CACHE STRING "The GPU architectures to compile for")
  elseif(cards AND NOT failed AND CMAKE_CUDA_ARCHITECTURES MATCHES "^[0-9]+$"
         AND NOT CMAKE_CUDA_ARCHITECTURES IN_LIST cards)
    message(WARNING "Ladder: this project compiles for sm_${CMAKE_CUDA_ARCHITECTURES}, which is not "
                    "the card here. Configure with -DCMAKE_CUDA_ARCHITECTURES=native.")
  endif()
endfunction()

if(LADDER_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    message(STATUS "Ladder: no nvcc on the PATH or in CUDACXX, so the GPU variants are left out")
    set(LADDER_CUDA OFF)
    unset(CMAKE_CUDA_COMPILER CACHE) # Look again next time.
  endif()
endif()

if(LADDER_CUDA)
  _ladder_choose_architectures()
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED GLOBAL)
endif()

# For the folders of a project that this folder's variables do not reach.
set_property(GLOBAL PROPERTY LADDER_CUDA ${LADDER_CUDA})
