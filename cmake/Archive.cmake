# `cpack` packs an install into one archive, named for the machines that its programs run on.
set(parts Ladder ${PROJECT_VERSION} ${CMAKE_SYSTEM_PROCESSOR} ${LADDER_CPU_ARCH})
if(LADDER_CUDA)
  list(JOIN CMAKE_CUDA_ARCHITECTURES _ architectures)
  list(APPEND parts cuda${CUDAToolkit_VERSION_MAJOR} sm_${architectures})
endif()
list(JOIN parts - CPACK_PACKAGE_FILE_NAME)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_VERBATIM_VARIABLES ON)
if(LADDER_CPU_ARCH STREQUAL "native" AND (LADDER_BUILTIN OR LADDER_KERNELS))
  set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CMakeFiles/NativeWarning.cmake)
  file(WRITE ${CPACK_PROJECT_CONFIG_FILE} [[
message("The archive's programs may need this machine's CPU. For others, configure with "
        "-DLADDER_CPU_ARCH=x86-64-v3 or the like.")
]])
endif()
include(CPack)
