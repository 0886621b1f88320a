add_tests(ccsim_test SOURCES ccsim_test.cpp usage_test.cpp
          LINKS sim_process nlohmann_json::nlohmann_json)
target_compile_definitions(ccsim_test PRIVATE CCSIM_PATH="$<TARGET_FILE:ccsim>")
add_dependencies(ccsim_test ccsim)
