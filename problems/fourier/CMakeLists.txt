ladder_add_problem(fourier)
set(variants ${Ladder_SOURCE_DIR}/variants/fourier)

# Only Eigen's headers are used, so a fetched copy is not configured.
find_package(Eigen3 3.3 QUIET NO_MODULE GLOBAL)
if(Eigen3_FOUND)
  target_link_libraries(ladder_fourier PRIVATE Eigen3::Eigen)
else()
  FetchContent_Declare(Eigen3 GIT_REPOSITORY https://gitlab.com/libeigen/eigen GIT_TAG 5.0.1
                       GIT_SHALLOW ON SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(Eigen3)
  target_include_directories(ladder_fourier SYSTEM PRIVATE ${eigen3_SOURCE_DIR})
endif()

if(LADDER_CUDA)
  target_link_libraries(ladder_fourier PUBLIC ladder_lazy_libraries)

  # The peer is built where cuFINUFFT is installed; CMAKE_PREFIX_PATH says where to look.
  find_path(CUFINUFFT_INCLUDE_DIR cufinufft.h)
  find_library(CUFINUFFT_LIBRARY cufinufft)
  if(CUFINUFFT_INCLUDE_DIR AND CUFINUFFT_LIBRARY)
    message(STATUS "Ladder: cuFINUFFT is ${CUFINUFFT_LIBRARY}")
    target_include_directories(ladder_fourier SYSTEM PRIVATE ${CUFINUFFT_INCLUDE_DIR})
    target_link_libraries(ladder_fourier PUBLIC ${CUFINUFFT_LIBRARY})
  else()
    set_source_files_properties(${variants}/91_cufinufft.cu PROPERTIES HEADER_FILE_ONLY ON)
  endif()
endif()
