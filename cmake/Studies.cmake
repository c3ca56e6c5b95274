# ladder_add_study(name sources...) makes the program `name`, with all of Ladder's commands for the
# problems and variants in `sources`. Without nvcc, the .cu files among them are left out.
macro(ladder_add_study)
  # A macro, because a language can only be enabled outside functions.
  _ladder_require_study("${ARGV}")
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    enable_language(CXX)
  endif()
  get_property(_ladder_modules GLOBAL PROPERTY LADDER_MODULES)
  if(NOT TARGET Ladder::harness)
    include(${_ladder_modules}/Prebuilt.cmake)
  endif()
  get_property(_ladder_cuda GLOBAL PROPERTY LADDER_CUDA)
  if(_ladder_cuda AND NOT CMAKE_CUDA_COMPILER_LOADED)
    enable_language(CUDA)
  endif()
  _ladder_add_study(${ARGV})
  _ladder_find_matrix_market()
endmacro()

# ladder_add_module(name) also links the study `name` as name.so, beside its program, for Python
# variants to join. Whatever the study links must be position-independent.
function(ladder_add_module name)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF) # Or else it is -fPIE.
  target_compile_options(${name} PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-fPIC,-fPIC>)
  set(module ${name}_module)
  add_library(${module} MODULE $<TARGET_OBJECTS:${name}>)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/${module}.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: ladder_module; local: *; };\n")
  target_link_libraries(${module} PRIVATE $<TARGET_PROPERTY:${name},LINK_LIBRARIES>)
  target_link_directories(${module} PRIVATE $<TARGET_PROPERTY:${name},LINK_DIRECTORIES>)
  target_link_options(${module} PRIVATE $<TARGET_PROPERTY:${name},LINK_OPTIONS>
                      LINKER:--undefined=ladder_module,--no-undefined,--version-script=${exports})
  set_target_properties(${module} PROPERTIES OUTPUT_NAME ${name} PREFIX "" LINKER_LANGUAGE CXX
                        LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:${name}>)
  add_dependencies(${module} ${name})
endfunction()

set_property(GLOBAL PROPERTY LADDER_MODULES ${CMAKE_CURRENT_LIST_DIR})

function(_ladder_require_study arguments)
  list(POP_FRONT arguments name)
  if(NOT "${name}" MATCHES "^[A-Za-z0-9_.+-]+$" OR name MATCHES "\\.(cpp|cc|cxx|cu|hpp|cuh|h)$")
    message(FATAL_ERROR "ladder_add_study takes the program's name, and then its sources.")
  endif()
endfunction()

# Ladder::matrix_market, for ladder/matrix_market.hpp, exists where SuiteSparse is installed.
function(_ladder_find_matrix_market)
  find_path(LADDER_CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse)
  find_library(LADDER_CHOLMOD_LIBRARY cholmod)
  if(TARGET Ladder::matrix_market OR NOT LADDER_CHOLMOD_INCLUDE_DIR OR NOT LADDER_CHOLMOD_LIBRARY)
    return()
  endif()
  add_library(Ladder::matrix_market INTERFACE IMPORTED GLOBAL)
  target_include_directories(Ladder::matrix_market INTERFACE ${LADDER_CHOLMOD_INCLUDE_DIR})
  target_link_libraries(Ladder::matrix_market INTERFACE ${LADDER_CHOLMOD_LIBRARY})
endfunction()

# Tells the program how nvcc compiles its kernels, so that NVRTC can do likewise.
function(_ladder_record_kernel_build name flags)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  list(JOIN flags "\n" flags)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
    set(${property} "$<JOIN:$<TARGET_PROPERTY:${name},${property}>,\n>")
  endforeach()
  set(record ${CMAKE_CURRENT_BINARY_DIR}/${name}_kernel_build.cpp)
  file(GENERATE OUTPUT ${record} CONTENT
"#include \"ladder/build_info.hpp\"
static const ladder::AddKernelBuild build(R\"=(${CMAKE_BINARY_DIR}\n${CMAKE_CURRENT_BINARY_DIR})=\",
  R\"=(${INCLUDE_DIRECTORIES})=\", R\"=(${COMPILE_DEFINITIONS})=\", R\"=(${flags}\n${COMPILE_OPTIONS})=\");
" CONDITION $<COMPILE_LANGUAGE:CUDA>)
  target_sources(${name} PRIVATE ${record})
endfunction()

# Sets `compiler`, `flags` and `nvcc_flags`.
function(_ladder_describe_build)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  set(flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}")
  set(nvcc_flags "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${config}}")
  if(LADDER_CPU_ARCH)
    string(APPEND flags " -march=${LADDER_CPU_ARCH}")
  endif()
  get_property(cuda GLOBAL PROPERTY LADDER_CUDA)
  if(cuda)
    list(JOIN CMAKE_CUDA_ARCHITECTURES ", " architectures)
    string(APPEND compiler ", nvcc ${CMAKE_CUDA_COMPILER_VERSION} on ${CMAKE_CUDA_HOST_COMPILER_ID} "
           "${CMAKE_CUDA_HOST_COMPILER_VERSION}")
    string(APPEND flags ", nvcc ${nvcc_flags} -lineinfo for architecture ${architectures}")
  endif()
  foreach(name compiler flags nvcc_flags)
    set(${name} "${${name}}" PARENT_SCOPE)
  endforeach()
endfunction()

# Puts the text of the target's sources into it, so that results can hold the very code that they
# timed. The files are named from `root`.
function(_ladder_embed_sources target root)
  _ladder_describe_build()
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${target}_sources)
  file(GENERATE OUTPUT ${stem}.cmake CONTENT
"set(ROOT [=[${root}]=])
set(FOLDER [=[${CMAKE_CURRENT_SOURCE_DIR}]=])
set(BUILD [=[${compiler} ${flags} $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>]=])
set(SOURCES [=[$<TARGET_PROPERTY:${target},SOURCES>]=])
set(INCLUDES [=[$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>]=])
" CONDITION $<COMPILE_LANGUAGE:CXX>)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedSources.cmake)
  add_custom_command(
    OUTPUT ${stem}.cpp
    COMMAND ${CMAKE_COMMAND} -DSETTINGS=${stem}.cmake -DOUTPUT=${stem}.cpp -DDEPFILE=${stem}.d -P ${script}
    DEPENDS ${stem}.cmake ${script}
    DEPFILE ${stem}.d
    VERBATIM)
  target_sources(${target} PRIVATE ${stem}.cpp)
endfunction()

function(_ladder_add_study name)
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${name}_build_info.cpp)
  add_executable(${name} ${stamp})
  _ladder_add_sources(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE Ladder::harness)

  get_property(cuda GLOBAL PROPERTY LADDER_CUDA)
  get_property(package GLOBAL PROPERTY LADDER_PACKAGE)
  _ladder_describe_build()
  if(cuda)
    _ladder_record_kernel_build(${name} "${nvcc_flags}")
  endif()
  _ladder_embed_sources(${name} ${CMAKE_CURRENT_SOURCE_DIR})
  # Runs at every build, so that results name the commit they came from.
  add_custom_target(
    ${name}_build_info
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${stamp}
            "-DCOMPILER=${compiler}" "-DFLAGS=${flags}" -DPACKAGE=${package}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/BuildInfo.cmake
    BYPRODUCTS ${stamp}
    VERBATIM)
  add_dependencies(${name} ${name}_build_info)
endfunction()

# ladder_add_problem(name) makes the object library ladder_<name> from the current folder, the
# problem's variants and its reference. Objects, because nothing refers to a registration.
function(ladder_add_problem name)
  set(variants ${Ladder_SOURCE_DIR}/variants/${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ${variants}/*.cpp ${variants}/*.cu)
  file(GLOB reference CONFIGURE_DEPENDS ${Ladder_SOURCE_DIR}/reference/${name}*.cpp)
  add_library(ladder_${name} OBJECT)
  _ladder_add_sources(ladder_${name} ${sources} ${reference})
  target_include_directories(ladder_${name} PUBLIC ${Ladder_SOURCE_DIR})
  target_link_libraries(ladder_${name} PUBLIC Ladder::core fmt::fmt)
  ladder_warnings(ladder_${name})
  _ladder_embed_sources(ladder_${name} ${Ladder_SOURCE_DIR})

  # The fitted costs, as a string literal to include.
  if(EXISTS ${variants}/parts/costs.txt)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${variants}/parts/costs.txt)
    file(READ ${variants}/parts/costs.txt costs)
    file(CONFIGURE OUTPUT costs.inc CONTENT "R\"(@costs@)\"\n" @ONLY)
    target_include_directories(ladder_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  endif()
endfunction()

function(_ladder_add_sources target)
  set(sources ${ARGN})
  get_property(cuda GLOBAL PROPERTY LADDER_CUDA)
  if(NOT cuda)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  target_sources(${target} PRIVATE ${sources})
  # Scanning costs each file a second pass, so a study that imports modules asks for it.
  if(NOT CMAKE_CXX_SCAN_FOR_MODULES)
    set_target_properties(${target} PROPERTIES CXX_SCAN_FOR_MODULES OFF)
  endif()
  # Line information lets Nsight show source; it does not change the code.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo -Xcompiler=-fopenmp>)
  if(LADDER_CPU_ARCH)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-march=${LADDER_CPU_ARCH}>)
  endif()
endfunction()

function(ladder_warnings target)
  # Declarations name only the fields that differ from their defaults.
  set(host -Wall -Wextra -Wno-missing-field-initializers)
  # GCC 12, which nvcc may need, raises the last two falsely inside std::string.
  string(JOIN "," host_through_nvcc ${host} -Wno-restrict -Wno-maybe-uninitialized)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${host}>"
                         "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${host_through_nvcc}>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${LADDER_WERROR})
endfunction()
