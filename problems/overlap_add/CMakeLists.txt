ladder_add_problem(overlap_add)

if(LADDER_CUDA)
  target_link_libraries(ladder_overlap_add PUBLIC ladder_lazy_libraries)
endif()
