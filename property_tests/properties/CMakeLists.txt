find_package(rapidcheck REQUIRED)

add_tests(properties_test
  SOURCES gate_case.cpp gate_properties_test.cpp log_properties_test.cpp log_shapes.cpp
          world_properties_test.cpp
  LINKS sim_check rapidcheck)
