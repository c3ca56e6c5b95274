# Completes the harness for one CUDA toolkit and its cards, or for none. `ladder_base` and
# `ladder_commands` hold nothing of CUDA, and an install has them compiled. The rest it has as
# sources in `folder`, so that it suits whichever nvcc and card a study is built with.
function(_ladder_complete_harness folder)
  set(gpu ${folder}/gpu)

  # Ladder::core is what problems and variants link. It knows neither Google Benchmark nor the commands.
  add_library(ladder_core STATIC)
  add_library(Ladder::core ALIAS ladder_core)
  target_compile_features(ladder_core PUBLIC cxx_std_20)
  target_include_directories(ladder_core PRIVATE ${folder})
  target_link_libraries(ladder_core PUBLIC ladder_base)

  add_library(ladder_internals STATIC)
  target_include_directories(ladder_internals PUBLIC ${folder})
  target_link_libraries(ladder_internals PUBLIC ladder_commands ladder_core)
  # Each of the two calls the other.
  target_link_libraries(ladder_commands INTERFACE ladder_internals)

  if(LADDER_CUDA)
    target_sources(ladder_core PRIVATE ${gpu}/resources.cu ${gpu}/graph.cu ${gpu}/range.cpp)
    if(CMAKE_VERSION VERSION_LESS 3.25.2) # It does not know that nvcc has C++20.
      target_compile_options(ladder_core PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
    else()
      target_compile_features(ladder_core PUBLIC cuda_std_20)
    endif()
    target_link_libraries(ladder_core PUBLIC CUDA::cudart_static)
    target_sources(ladder_internals PRIVATE ${gpu}/cuda_gpu.cu ${gpu}/ceilings.cu
                   ${gpu}/check_kernels.cu ${gpu}/device_settings.cpp ${gpu}/sensors.cpp)
    if(TARGET CUDA::cupti)
      target_sources(ladder_internals PRIVATE ${gpu}/cupti_tracer.cpp)
      target_link_libraries(ladder_internals PRIVATE CUDA::cupti)
    else()
      message(WARNING "Ladder: this CUDA toolkit has no CUPTI, so rows get no device time")
      target_sources(ladder_internals PRIVATE ${gpu}/no_tracer.cpp)
    endif()
    # Sends the program's own allocations through poisoned_malloc.cpp.
    target_sources(ladder_internals PRIVATE ${gpu}/poisoned_malloc.cpp)
    foreach(function Malloc MallocAsync MallocManaged MallocHost HostAlloc)
      target_link_options(ladder_internals INTERFACE LINKER:--wrap=cuda${function})
    endforeach()
    target_link_options(ladder_internals INTERFACE LINKER:--undefined=__wrap_cudaMalloc)
  else()
    target_sources(ladder_core PRIVATE ${gpu}/no_range.cpp)
    target_sources(ladder_internals PRIVATE ${gpu}/no_gpu.cpp)
  endif()

  # Ladder::harness is a whole program but for its problems.
  add_library(ladder_harness STATIC ${folder}/main.cpp)
  add_library(Ladder::harness ALIAS ladder_harness)
  target_link_libraries(ladder_harness PUBLIC ladder_core PRIVATE ladder_internals)
endfunction()
