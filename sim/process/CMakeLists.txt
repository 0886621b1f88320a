add_layer(sim_process SOURCES process.cpp scratch_directory.cpp)
add_tests(process_test SOURCES process_test.cpp LINKS sim_process)
