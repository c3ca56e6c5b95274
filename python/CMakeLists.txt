# The Python package. A wheel has it with an install inside; a build folder has it in python/.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3 CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/ladder)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ladder ladder/*)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/ladder/${source} ${package}/${source} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR} ${package}/bin SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/harness/include ${package}/include SYMBOLIC)

function(_ladder_add_extension name library)
  nanobind_add_module(${name} NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE NB_DOMAIN ladder ${ARGN})
  target_link_libraries(${name} PRIVATE ${library})
  target_compile_features(${name} PRIVATE cxx_std_20)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ${LADDER_UNITY}
    INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR};$ORIGIN/${LADDER_INSTALL_PRIVATEDIR}")
  ladder_warnings(${name})
  nanobind_add_stub(${name}_stub MODULE ${name} OUTPUT ${package}/${name}.pyi PYTHON_PATH ${package} DEPENDS ${name})
  if(SKBUILD)
    install(TARGETS ${name} DESTINATION .)
    install(FILES ${package}/${name}.pyi DESTINATION .)
  endif()
endfunction()

_ladder_add_extension(_core ladder_base src/array.cpp src/callback.cpp src/core.cpp src/kernel.cpp
                      src/problem.cpp src/variant.cpp)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/harness)
target_link_libraries(_core PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(_core PRIVATE $<TARGET_PROPERTY:ladder_commands,LADDER_INTERFACE>)
if(TARGET Ladder::kernels)
  _ladder_add_extension(_kernels Ladder::kernels src/kernels.cpp)
endif()
