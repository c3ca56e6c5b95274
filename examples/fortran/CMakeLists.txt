cmake_minimum_required(VERSION 3.25)
project(source_term Fortran)

find_package(Ladder REQUIRED COMPONENTS kernels)
add_executable(source_term source_term.f90)
target_link_libraries(source_term PRIVATE Ladder::fortran) # the module, and Ladder::kernels
