add_layer(sim_whatif
  SOURCES advice.cpp counterfactual.cpp demand.cpp grid.cpp habits.cpp scaling.cpp
          sources.cpp whatif.cpp whatif_output.cpp
  LINKS sim_logs sim_scenario sim_table sim_transcripts Threads::Threads)

add_tests(sim_whatif_test
  SOURCES scaling_test.cpp sources_test.cpp whatif_test.cpp
  LINKS guard_memory_host test_people)
