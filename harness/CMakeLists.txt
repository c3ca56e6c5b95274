include(../cmake/Harness.cmake)
include(../cmake/NewStudy.cmake)

file(GLOB base_sources CONFIGURE_DEPENDS core/*.cpp io/*.cpp)
add_library(ladder_base STATIC ${base_sources})
target_compile_features(ladder_base PUBLIC cxx_std_20)
target_include_directories(ladder_base PUBLIC include PRIVATE .)
target_link_libraries(ladder_base PUBLIC OpenMP::OpenMP_CXX PRIVATE fmt::fmt)

file(GLOB command_sources CONFIGURE_DEPENDS
     check/*.cpp measure/*.cpp worker/*.cpp results/*.cpp report/*.cpp profile/*.cpp cli/*.cpp)
_ladder_embed_example(${CMAKE_CURRENT_BINARY_DIR}/example.cpp)
add_library(ladder_commands STATIC ${command_sources} ${CMAKE_CURRENT_BINARY_DIR}/example.cpp)
target_include_directories(ladder_commands PUBLIC .)
target_link_libraries(ladder_commands PUBLIC ladder_base fmt::fmt nlohmann_json::nlohmann_json
                      PRIVATE benchmark::benchmark CLI11::CLI11)

_ladder_complete_harness(${CMAKE_CURRENT_SOURCE_DIR})

foreach(target ladder_base ladder_commands ladder_core ladder_internals ladder_harness)
  ladder_warnings(${target})
endforeach()
