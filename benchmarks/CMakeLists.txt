# A study of Ladder's own clocks; benchmarks/calibrate.py holds it to its targets.
if(LADDER_CUDA)
  ladder_add_study(ladder_calibration calibration.cu)
  ladder_warnings(ladder_calibration)

  # A product to tune, which benchmarks/tuning.py gives to Kernel Tuner too.
  ladder_add_study(ladder_tuning tuning.cu)
  ladder_warnings(ladder_tuning)
endif()

# The five problems, with the C library among their variants; see benchmarks/library.py.
if(TARGET Ladder::kernels)
  ladder_add_study(ladder_library library.cpp)
  ladder_warnings(ladder_library)
  list(TRANSFORM LADDER_PROBLEMS PREPEND ladder_ OUTPUT_VARIABLE problems)
  target_link_libraries(ladder_library PRIVATE Ladder::kernels ${problems})
  target_compile_definitions(ladder_library PRIVATE $<$<BOOL:${LADDER_CUDA}>:LADDER_WITH_CUDA>)
endif()

# For python_variants.py.
if(LADDER_PYTHON AND LADDER_CUDA)
  ladder_add_module(ladder_calibration)
  ladder_add_module(ladder_tuning)
endif()
