ladder_add_problem(bioheat)

find_package(ZLIB REQUIRED GLOBAL)
target_link_libraries(ladder_bioheat PUBLIC ZLIB::ZLIB)

# Debian's NIFTIConfig.cmake names files that it does not install, so look for the parts.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti)
find_library(NIFTI_LIBRARY nifti2)
find_library(NIFTI_ZNZ_LIBRARY znz)
if(NIFTI_INCLUDE_DIR AND NIFTI_LIBRARY AND NIFTI_ZNZ_LIBRARY)
  target_include_directories(ladder_bioheat SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
  target_link_libraries(ladder_bioheat PUBLIC ${NIFTI_LIBRARY} ${NIFTI_ZNZ_LIBRARY})
else()
  message(STATUS "Ladder: fetching nifti_clib v3.0.1")
  # The sources alone: its own build wants to download test data and to set global options.
  FetchContent_Declare(nifti GIT_REPOSITORY https://github.com/NIFTI-Imaging/nifti_clib
                       GIT_TAG v3.0.1 GIT_SHALLOW ON SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(nifti)
  enable_language(C)
  add_library(ladder_nifti STATIC ${nifti_SOURCE_DIR}/nifti2/nifti2_io.c
              ${nifti_SOURCE_DIR}/znzlib/znzlib.c)
  target_include_directories(ladder_nifti SYSTEM PUBLIC ${nifti_SOURCE_DIR}/nifti2
                             ${nifti_SOURCE_DIR}/niftilib ${nifti_SOURCE_DIR}/znzlib)
  target_compile_definitions(ladder_nifti PUBLIC HAVE_ZLIB)
  target_link_libraries(ladder_nifti PUBLIC ZLIB::ZLIB)
  target_link_libraries(ladder_bioheat PUBLIC ladder_nifti)
endif()
