add_layer(sim_engine SOURCES scheduler.cpp LINKS guard_core)

add_tests(sim_engine_test SOURCES scheduler_test.cpp LINKS sim_engine)
