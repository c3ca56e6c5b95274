# Ladder::core is what problems and variants link. It knows neither Google Benchmark nor the commands.
file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp io/*.cpp)
add_library(ladder_core STATIC ${core_sources})
add_library(Ladder::core ALIAS ladder_core)
target_compile_features(ladder_core PUBLIC cxx_std_20)
target_include_directories(ladder_core PUBLIC include PRIVATE .)
target_link_libraries(ladder_core PUBLIC OpenMP::OpenMP_CXX PRIVATE fmt::fmt)

file(GLOB internal_sources CONFIGURE_DEPENDS
     check/*.cpp measure/*.cpp worker/*.cpp results/*.cpp report/*.cpp profile/*.cpp cli/*.cpp)
add_library(ladder_internals STATIC ${internal_sources})
target_include_directories(ladder_internals PUBLIC .)
target_link_libraries(ladder_internals PUBLIC ladder_core fmt::fmt nlohmann_json::nlohmann_json
                      PRIVATE benchmark::benchmark CLI11::CLI11)

if(LADDER_CUDA)
  target_sources(ladder_core PRIVATE gpu/resources.cu gpu/graph.cu gpu/range.cpp)
  if(CMAKE_VERSION VERSION_LESS 3.25.2) # It does not know that nvcc has C++20.
    target_compile_options(ladder_core PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  else()
    target_compile_features(ladder_core PUBLIC cuda_std_20)
  endif()
  target_link_libraries(ladder_core PUBLIC CUDA::cudart_static)
  target_sources(ladder_internals PRIVATE gpu/cuda_gpu.cu gpu/ceilings.cu gpu/event_timer.cu
                 gpu/sensors.cpp)
  if(TARGET CUDA::cupti)
    target_sources(ladder_internals PRIVATE gpu/cupti_timer.cpp)
    target_compile_definitions(ladder_internals PRIVATE LADDER_CUPTI)
    target_link_libraries(ladder_internals PRIVATE CUDA::cupti)
  endif()
else()
  target_sources(ladder_core PRIVATE gpu/no_range.cpp)
  target_sources(ladder_internals PRIVATE gpu/no_gpu.cpp)
endif()

# Ladder::harness is a whole program but for its problems.
add_library(ladder_harness STATIC main.cpp)
add_library(Ladder::harness ALIAS ladder_harness)
target_link_libraries(ladder_harness PUBLIC ladder_core PRIVATE ladder_internals)

foreach(target ladder_core ladder_internals ladder_harness)
  ladder_warnings(${target})
endforeach()
