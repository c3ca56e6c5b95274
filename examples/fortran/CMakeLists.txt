cmake_minimum_required(VERSION 4.4)
project(source_term Fortran)

find_package(Ladder REQUIRED COMPONENTS kernels)
add_executable(source_term source_term.f90)
target_link_libraries(source_term PRIVATE Ladder::fortran) # the module, and Ladder::kernels
