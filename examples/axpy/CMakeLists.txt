cmake_minimum_required(VERSION 3.25)
project(axpy CXX)

find_package(Ladder 0.1 REQUIRED)
ladder_add_study(axpy axpy.cpp kernels.cu)
