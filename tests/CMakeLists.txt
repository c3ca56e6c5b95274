ladder_dependency(GTest 1.12 https://github.com/google/googletest v1.18.0)

# Unit tests: every *_test file of the harness and of the problems being built.
add_executable(ladder_tests)
target_link_libraries(ladder_tests PRIVATE ladder_commands GTest::gmock GTest::gtest_main)
ladder_warnings(ladder_tests)
set_source_files_properties(harness/profile_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            "LADDER_TEST_DATA=\"${CMAKE_CURRENT_SOURCE_DIR}/data\"")
set_source_files_properties(harness/compile_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            "LADDER_TEST_INCLUDES=\"${PROJECT_SOURCE_DIR}/harness/include\"")
set_source_files_properties(harness/search_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "LADDER_RECORDED_SPACE=\"${PROJECT_SOURCE_DIR}/results/h100/tuning/space.json\"")
add_dependencies(ladder_tests ladder)
add_test(NAME unit COMMAND ladder_tests)

# The built-in problems together with wrong variants, all of which Ladder must catch.
ladder_add_study(ladder_planted)
ladder_warnings(ladder_planted)

foreach(folder harness ${LADDER_PROBLEMS})
  file(GLOB unit_tests CONFIGURE_DEPENDS ${folder}/*_test.cpp ${folder}/*_test.cu)
  file(GLOB planted CONFIGURE_DEPENDS ${folder}/planted/*.cpp ${folder}/planted/*.cu)
  _ladder_add_sources(ladder_tests ${unit_tests})
  _ladder_add_sources(ladder_planted ${planted})
endforeach()
foreach(problem IN LISTS LADDER_PROBLEMS)
  target_link_libraries(ladder_tests PRIVATE ladder_${problem})
  target_link_libraries(ladder_planted PRIVATE ladder_${problem})
endforeach()

# Small problems on default settings, with variants that try to get past the check.
file(GLOB traps CONFIGURE_DEPENDS harness/traps/*.cpp harness/traps/*.cu)
ladder_add_study(ladder_traps ${traps})
ladder_warnings(ladder_traps)

# A study that is declared wrongly, in the way that its environment asks for.
ladder_add_study(ladder_mistaken harness/mistaken_study.cpp)
ladder_warnings(ladder_mistaken)

if(TARGET Ladder::kernels)
  add_subdirectory(bindings)
endif()

# Kernels that are slow for known reasons.
if(LADDER_CUDA)
  ladder_add_study(ladder_causes harness/causes.cu)
  ladder_warnings(ladder_causes)
endif()
