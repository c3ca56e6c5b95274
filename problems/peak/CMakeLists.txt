ladder_add_problem(peak)
