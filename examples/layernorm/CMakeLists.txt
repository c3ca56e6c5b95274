cmake_minimum_required(VERSION 4.4)
project(layernorm CXX)

find_package(Ladder 0.1 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
ladder_add_study(layernorm ${sources})
ladder_add_module(layernorm) # For rivals.py.
