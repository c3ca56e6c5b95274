# An installed package is used where there is one; otherwise a pinned release is fetched.
include(FetchContent)

function(ladder_dependency name minimum_version repository tag)
  find_package(${name} ${minimum_version} QUIET GLOBAL)
  if(NOT ${name}_FOUND)
    message(STATUS "Ladder: fetching ${name} ${tag}")
    FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(${name})
  endif()
endfunction()

set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_WERROR OFF)
# An install takes what it needs of them into a folder of its own.
set(BENCHMARK_ENABLE_INSTALL OFF)
set(FMT_INSTALL OFF)
set(INSTALL_GTEST OFF)
ladder_dependency(benchmark 1.7.1 https://github.com/google/benchmark v1.9.5)
ladder_dependency(nlohmann_json 3.11 https://github.com/nlohmann/json v3.12.0)
ladder_dependency(CLI11 2.1 https://github.com/CLIUtils/CLI11 v2.7.2)
ladder_dependency(fmt 9 https://github.com/fmtlib/fmt 12.2.0)
