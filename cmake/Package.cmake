# Lets find_package(Ladder) find this build: from the project that it is part of, and from others.
include(CMakePackageConfigHelpers)

# In the order in which Prebuilt.cmake takes them.
set(LADDER_LIBRARY_TARGETS ladder_base ladder_commands fmt::fmt benchmark::benchmark)

# The arguments say where the package's parts lie.
function(_ladder_write_package folder modules headers sources libraries)
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LadderConfig.cmake.in text)
  string(CONFIGURE "${text}" text @ONLY)
  # A generator with several configurations has to write the one file for one of them.
  get_property(several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(chosen ${CMAKE_CONFIGURATION_TYPES} Release)
  if("Release" IN_LIST CMAKE_CONFIGURATION_TYPES)
    set(chosen Release)
  endif()
  list(GET chosen 0 chosen)
  file(GENERATE OUTPUT ${folder}/LadderConfig.cmake CONTENT "${text}"
       CONDITION $<IF:$<BOOL:${several}>,$<CONFIG:${chosen}>,1>)
  write_basic_package_version_file(${folder}/LadderConfigVersion.cmake COMPATIBILITY SameMajorVersion)
endfunction()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/LadderConfig.cmake.in)

list(TRANSFORM LADDER_LIBRARY_TARGETS REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE libraries)
_ladder_write_package(${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/cmake
                      ${PROJECT_SOURCE_DIR}/harness/include ${PROJECT_SOURCE_DIR}/harness "${libraries}")
if(NOT TARGET Ladder::kernels)
  file(REMOVE ${PROJECT_BINARY_DIR}/LadderKernels.cmake) # Of an earlier configuration.
endif()

# find_package looks here first, so a project reads the same after add_subdirectory.
file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/ladder-config.cmake
     "include(\"${CMAKE_CURRENT_LIST_DIR}/Components.cmake\")\n")
file(COPY_FILE ${PROJECT_BINARY_DIR}/LadderConfigVersion.cmake
     ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/ladder-config-version.cmake)
