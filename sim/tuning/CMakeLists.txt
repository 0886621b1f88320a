add_layer(sim_tuning SOURCES sweeps.cpp LINKS sim_check sim_table)

add_tests(sim_tuning_test SOURCES sweeps_test.cpp LINKS sim_tuning)
