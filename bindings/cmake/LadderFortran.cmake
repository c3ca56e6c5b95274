# Ladder::fortran, the module ladder_kernels. A .mod file fits only the compiler that wrote it, so
# the module is built from its source in the project that uses it.
function(_ladder_add_fortran_module source)
  if(TARGET Ladder::fortran OR NOT CMAKE_Fortran_COMPILER_LOADED)
    return()
  endif()
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/ladder_modules)
  add_library(ladder_fortran STATIC ${source})
  add_library(Ladder::fortran ALIAS ladder_fortran)
  set_target_properties(ladder_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${modules}
                        POSITION_INDEPENDENT_CODE ON)
  target_include_directories(ladder_fortran INTERFACE ${modules})
  target_link_libraries(ladder_fortran PUBLIC Ladder::kernels)
endfunction()
