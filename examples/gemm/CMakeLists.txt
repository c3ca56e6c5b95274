cmake_minimum_required(VERSION 4.4)
project(gemm CXX)

find_package(Ladder 0.1 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
ladder_add_study(gemm ${sources})
ladder_add_module(gemm) # For rivals.py.
if(TARGET CUDA::cublas)
  target_link_libraries(gemm PRIVATE CUDA::cublas)
endif()
