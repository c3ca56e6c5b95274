# Completes the harness for one CUDA toolkit and its cards, or for none. `ladder_base` and
# `ladder_commands` hold nothing of CUDA, and an install has them compiled. The rest it has as
# sources in `folder`, so that it suits whichever nvcc and card a study is built with.
#
# Each library calls only the next: harness, commands, gpu, core, base.
function(_ladder_complete_harness folder)
  # Ladder::core is what problems and variants link. It knows neither Google Benchmark nor the commands.
  add_library(ladder_core STATIC)
  add_library(Ladder::core ALIAS ladder_core)
  target_compile_features(ladder_core PUBLIC cxx_std_23)
  target_include_directories(ladder_core PRIVATE ${folder})
  target_link_libraries(ladder_core PUBLIC ladder_base)

  add_library(ladder_gpu STATIC)
  target_include_directories(ladder_gpu PUBLIC ${folder})
  target_link_libraries(ladder_gpu PUBLIC ladder_core)
  target_link_libraries(ladder_commands INTERFACE ladder_gpu)
  # For ladder_add_module.
  set_target_properties(ladder_core ladder_gpu PROPERTIES POSITION_INDEPENDENT_CODE ON)

  if(LADDER_CUDA)
    _ladder_add_cuda(${folder}/gpu)
  else()
    target_sources(ladder_core PRIVATE ${folder}/gpu/no_range.cpp)
    target_sources(ladder_gpu PRIVATE ${folder}/gpu/no_gpu.cpp ${folder}/gpu/no_nvrtc.cpp)
    target_compile_definitions(ladder_gpu PRIVATE "LADDER_WHY_NO_CUDA=\"${LADDER_WHY_NO_CUDA}\"")
  endif()

  # Ladder::harness is a whole program but for its problems.
  add_library(ladder_harness STATIC ${folder}/main.cpp)
  add_library(Ladder::harness ALIAS ladder_harness)
  target_link_libraries(ladder_harness PUBLIC ladder_core PRIVATE ladder_commands)
  set_target_properties(ladder_core ladder_gpu ladder_harness PROPERTIES CXX_SCAN_FOR_MODULES OFF)
endfunction()

function(_ladder_add_cuda gpu)
  target_sources(ladder_core PRIVATE ${gpu}/resources.cpp ${gpu}/graph.cpp ${gpu}/staging.cpp
                 ${gpu}/loaded_kernel.cpp)
  # The newest that every supported nvcc has, and so the limit for any header that a .cu file includes.
  target_compile_features(ladder_core PUBLIC cuda_std_20)
  # CMake adds the library folders of nvcc's older GCC, whose libstdc++ must not be the one linked.
  foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    if(EXISTS ${folder}/libstdc++.so)
      target_link_options(ladder_core INTERFACE -L${folder})
    endif()
  endforeach()
  target_link_libraries(ladder_core PUBLIC CUDA::cudart_static)
  target_sources(ladder_gpu PRIVATE ${gpu}/cuda_gpu.cu ${gpu}/ceilings.cu ${gpu}/check_kernels.cu
                 ${gpu}/device_settings.cpp ${gpu}/sensors.cpp ${gpu}/poisoned_malloc.cpp
                 ${gpu}/tensor_ceilings.cpp)

  # Sends the program's own allocations through poisoned_malloc.cpp.
  foreach(function Malloc MallocAsync MallocManaged MallocHost HostAlloc)
    target_link_options(ladder_gpu INTERFACE LINKER:--wrap=cuda${function})
  endforeach()
  target_link_options(ladder_gpu INTERFACE LINKER:--undefined=__wrap_cudaMalloc)

  find_path(LADDER_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
            ${CUDAToolkit_BIN_DIR}/../include)
  if(LADDER_NVTX_INCLUDE_DIR)
    target_sources(ladder_core PRIVATE ${gpu}/range.cpp)
    target_include_directories(ladder_core SYSTEM PRIVATE ${LADDER_NVTX_INCLUDE_DIR})
  else()
    message(WARNING "Ladder: this CUDA toolkit has no NVTX headers, so `profile` will find no ranges")
    target_sources(ladder_core PRIVATE ${gpu}/no_range.cpp)
  endif()

  find_path(LADDER_NVRTC_INCLUDE_DIR nvrtc.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(TARGET CUDA::nvrtc AND LADDER_NVRTC_INCLUDE_DIR)
    target_sources(ladder_gpu PRIVATE ${gpu}/nvrtc.cpp)
    target_compile_definitions(ladder_gpu PRIVATE "LADDER_NVRTC_FOLDER=\"$<TARGET_FILE_DIR:CUDA::nvrtc>\""
                               "LADDER_NVRTC_INCLUDES=\"${LADDER_NVRTC_INCLUDE_DIR}\"")
  else()
    message(WARNING "Ladder: this CUDA toolkit has no NVRTC, so compile-time knobs keep their defaults")
    target_sources(ladder_gpu PRIVATE ${gpu}/no_nvrtc.cpp)
  endif()

  if(TARGET CUDA::cupti)
    target_sources(ladder_gpu PRIVATE ${gpu}/cupti_tracer.cpp)
    # It is loaded when it is first needed, so that reports can be made on a machine without it.
    target_include_directories(ladder_gpu SYSTEM PRIVATE
                               $<TARGET_PROPERTY:CUDA::cupti,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_definitions(ladder_gpu PRIVATE
                               "LADDER_CUPTI_FOLDER=\"$<TARGET_FILE_DIR:CUDA::cupti>\"")
  else()
    message(WARNING "Ladder: this CUDA toolkit has no CUPTI, so rows get no device time")
    target_sources(ladder_gpu PRIVATE ${gpu}/no_tracer.cpp)
  endif()
endfunction()
