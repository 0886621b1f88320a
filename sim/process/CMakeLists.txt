add_layer(sim_process SOURCES scratch_directory.cpp LINKS guard_process)
add_tests(process_test SOURCES process_test.cpp LINKS sim_process)
