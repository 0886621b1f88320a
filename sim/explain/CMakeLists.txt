add_layer(sim_explain SOURCES explain.cpp LINKS guard_hook sim_scenario)

add_tests(sim_explain_test SOURCES explain_test.cpp LINKS sim_explain)
