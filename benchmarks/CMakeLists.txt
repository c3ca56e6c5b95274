# A study of Ladder's own clocks; benchmarks/calibrate.py holds it to its targets.
if(LADDER_CUDA)
  ladder_add_study(ladder_calibration calibration.cu)
  ladder_warnings(ladder_calibration)
endif()
