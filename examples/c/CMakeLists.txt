cmake_minimum_required(VERSION 4.4)
project(find_peaks C)

find_package(Ladder REQUIRED COMPONENTS kernels)
add_executable(find_peaks find_peaks.c)
target_link_libraries(find_peaks PRIVATE Ladder::kernels)
