# Where the parts of an install lie, from its prefix. Each finds the others by a relative path, so
# that the prefix can be moved.
set(LADDER_INSTALL_PACKAGEDIR ${CMAKE_INSTALL_LIBDIR}/cmake/Ladder)
set(LADDER_INSTALL_PRIVATEDIR ${CMAKE_INSTALL_LIBDIR}/ladder)
set(LADDER_INSTALL_DATADIR ${CMAKE_INSTALL_DATADIR}/ladder)

# Before it is installed, the build folder is the package.
set_property(GLOBAL PROPERTY LADDER_PACKAGE ${PROJECT_BINARY_DIR})

function(_ladder_installed_path result from to)
  foreach(folder from to)
    cmake_path(ABSOLUTE_PATH ${folder} BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  endforeach()
  cmake_path(RELATIVE_PATH to BASE_DIRECTORY "${from}")
  set(${result} "${to}" PARENT_SCOPE)
endfunction()

if(PROJECT_IS_TOP_LEVEL)
  foreach(folder ${CMAKE_INSTALL_BINDIR} ${CMAKE_INSTALL_LIBDIR})
    _ladder_installed_path(path ${folder} ${LADDER_INSTALL_PRIVATEDIR})
    list(APPEND CMAKE_INSTALL_RPATH "$ORIGIN/${path}")
  endforeach()
  # The CUDA libraries stay where they are.
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()
