cmake_minimum_required(VERSION 4.4)
project(axpy CXX)

find_package(Ladder 0.1 REQUIRED)
ladder_add_study(axpy axpy.cpp kernels.cu)
