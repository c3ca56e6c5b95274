ladder_add_problem(overlap_add)

if(LADDER_CUDA)
  target_link_libraries(ladder_overlap_add PUBLIC ladder_lazy_libraries)

  # The peer is built where cuFFTDx's headers are; CMAKE_PREFIX_PATH says where to look.
  set(peer ${Ladder_SOURCE_DIR}/variants/overlap_add/93_cufftdx.cu)
  find_path(CUFFTDX_INCLUDE_DIR cufftdx.hpp)
  if(CUFFTDX_INCLUDE_DIR AND CMAKE_CUDA_ARCHITECTURES MATCHES "^([0-9]+)[a-z-]*$")
    message(STATUS "Ladder: cuFFTDx is in ${CUFFTDX_INCLUDE_DIR}")
    set_source_files_properties(${peer} PROPERTIES
      COMPILE_OPTIONS "-isystem=${CUFFTDX_INCLUDE_DIR}"
      COMPILE_DEFINITIONS "LADDER_CUFFTDX_SM=${CMAKE_MATCH_1}0;CUFFTDX_DISABLE_CUTLASS_DEPENDENCY")
  else()
    if(CUFFTDX_INCLUDE_DIR)
      message(NOTICE "Ladder: the cuFFTDx peer is left out, as it needs one numbered architecture.")
    endif()
    set_source_files_properties(${peer} PROPERTIES HEADER_FILE_ONLY ON)
  endif()
endif()
