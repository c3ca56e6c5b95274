ladder_add_problem(teukolsky)

# GCC vectorises a loop with a clamp in it only if comparisons may not trap. No result changes.
set_source_files_properties(${Ladder_SOURCE_DIR}/variants/teukolsky/01_cpu_threads.cpp
                            PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

# Tell the golden test where its data is, once the tests' directory exists.
if(LADDER_TESTS)
  cmake_language(
    DEFER DIRECTORY ${Ladder_SOURCE_DIR}
    CALL set_source_files_properties "${Ladder_SOURCE_DIR}/tests/teukolsky/golden_test.cpp"
    TARGET_DIRECTORY ladder_tests PROPERTIES COMPILE_DEFINITIONS
    "TEUKOLSKY_GOLDEN=\"${Ladder_SOURCE_DIR}/tests/teukolsky/golden.json\"")
endif()
