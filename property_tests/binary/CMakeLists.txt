find_package(rapidcheck REQUIRED)

add_layer(test_login SOURCES login.cpp payloads.cpp LINKS sim_process ${FMT_LIBRARY})
target_compile_definitions(test_login PRIVATE CCGUARD_PATH="$<TARGET_FILE:ccguard>")
add_dependencies(test_login ccguard)

add_tests(binary_test
  SOURCES block_test.cpp crowd_test.cpp hold_test.cpp install_test.cpp limits_test.cpp
          own_line_test.cpp pass_test.cpp probe_test.cpp program_test.cpp sensor_test.cpp surroundings_test.cpp
  LINKS test_login nlohmann_json::nlohmann_json rapidcheck)
target_compile_definitions(binary_test PRIVATE CCGUARD_STATIC=$<BOOL:${CCGUARD_STATIC}>)
target_compile_definitions(binary_test PRIVATE CCSIM_PATH="$<TARGET_FILE:ccsim>")
add_dependencies(binary_test ccsim)
# Run by hand, without this, it draws a new seed each time.
set_tests_properties(binary_test PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
