add_layer(sim_analysis
  SOURCES distinct_count.cpp explain.cpp replay.cpp replay_output.cpp
  LINKS sim_logs sim_scenario)

add_tests(sim_analysis_test
  SOURCES distinct_count_test.cpp explain_test.cpp replay_output_test.cpp replay_test.cpp
  LINKS sim_analysis guard_memory_host)

add_layer(sim_whatif
  SOURCES calibration.cpp counterfactual.cpp demand.cpp grid.cpp habits.cpp simulated_user.cpp
          table.cpp whatif.cpp whatif_output.cpp
  LINKS sim_logs sim_scenario Threads::Threads)

add_tests(sim_whatif_test SOURCES whatif_test.cpp LINKS sim_whatif)
