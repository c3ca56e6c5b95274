# Makes the harness's targets from the libraries that LadderConfig.cmake has named.
include(${CMAKE_CURRENT_LIST_DIR}/Toolchain.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Harness.cmake)

function(_ladder_import_harness)
  foreach(name COMPILER HEADERS SOURCES LIBRARIES)
    get_property(${name} GLOBAL PROPERTY LADDER_${name})
  endforeach()

  list(POP_FRONT COMPILER maker version)
  string(REGEX MATCH "^[0-9]+" major ${version})
  if(CMAKE_CXX_COMPILER_ID STREQUAL maker AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS major)
    message(WARNING "Ladder was built with ${maker} ${version}, and may not link with the older "
                    "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer compiler, or use FetchContent.")
  endif()

  list(POP_FRONT LIBRARIES base commands fmt benchmark)
  foreach(part base commands)
    add_library(ladder_${part} STATIC IMPORTED GLOBAL)
    set_target_properties(ladder_${part} PROPERTIES IMPORTED_LOCATION ${${part}})
  endforeach()
  find_package(Threads REQUIRED GLOBAL)
  # For the program's run path: CMake does not know every shared library by its file name.
  cmake_path(GET base PARENT_PATH folder)
  target_link_directories(ladder_base INTERFACE ${folder})
  target_include_directories(ladder_base INTERFACE ${HEADERS})
  target_link_libraries(ladder_base INTERFACE OpenMP::OpenMP_CXX ${fmt})
  target_link_libraries(ladder_commands INTERFACE ladder_base ${benchmark} Threads::Threads)
  _ladder_complete_harness(${SOURCES})
endfunction()

_ladder_import_harness()
