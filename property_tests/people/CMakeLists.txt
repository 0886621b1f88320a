add_layer(test_people SOURCES calibration.cpp simulated_user.cpp LINKS sim_whatif)
