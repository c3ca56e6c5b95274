ladder_add_problem(peak)

# The peer takes a newer CUB than the toolkit's, if CMAKE_PREFIX_PATH has one.
find_path(NEWER_CCCL_INCLUDE_DIR cub/version.cuh PATH_SUFFIXES cccl
          NO_SYSTEM_ENVIRONMENT_PATH NO_CMAKE_SYSTEM_PATH)
if(NEWER_CCCL_INCLUDE_DIR)
  set_source_files_properties(${Ladder_SOURCE_DIR}/variants/peak/90_cub.cu PROPERTIES
                              INCLUDE_DIRECTORIES ${NEWER_CCCL_INCLUDE_DIR})
endif()
