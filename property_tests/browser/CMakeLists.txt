# Not among the `tests`, as it needs Chromium: `make test-browser` runs it.
add_executable(browser_test browser.cpp page_test.cpp usage_page_test.cpp)
target_link_libraries(browser_test
  PRIVATE sim_process ${FMT_LIBRARY} nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
target_compile_options(browser_test PRIVATE -O0)
target_compile_definitions(browser_test PRIVATE CCSIM_PATH="$<TARGET_FILE:ccsim>"
  FIXTURES_DIR="${PROJECT_SOURCE_DIR}/fixtures" INSPECTOR_PATH="${CMAKE_CURRENT_SOURCE_DIR}/inspector.html")
add_dependencies(browser_test ccsim)
