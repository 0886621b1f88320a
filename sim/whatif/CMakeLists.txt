add_layer(sim_whatif
  SOURCES advice.cpp counterfactual.cpp demand.cpp grid.cpp habits.cpp scaling.cpp
          whatif.cpp whatif_output.cpp
  LINKS sim_logs sim_scenario sim_table Threads::Threads)

add_tests(sim_whatif_test SOURCES scaling_test.cpp whatif_test.cpp LINKS test_people)
