# Not a part of `tests` or of ctest: it needs the real client. `make test-client` runs it.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
endif()
if(NOT httplib_FOUND)
  return()
endif()

add_library(test_client STATIC EXCLUDE_FROM_ALL
  cues.cpp drivable.cpp headless.cpp ledger.cpp messages.cpp mock_api.cpp player.cpp reports.cpp
  rig.cpp script.cpp seat.cpp subscriber.cpp terminal.cpp tool_calls.cpp trial.cpp)
target_link_libraries(test_client PUBLIC sim_check test_login GTest::gtest PkgConfig::httplib)
target_compile_options(test_client PRIVATE -O0)
target_compile_definitions(test_client PRIVATE FIXTURES_DIR="${PROJECT_SOURCE_DIR}/fixtures")

add_test_program(client_test
  SOURCES loop_test.cpp real_client_test.cpp scenario_test.cpp side_request_test.cpp agent_test.cpp
          batch_test.cpp bypass_test.cpp payer_test.cpp setup_test.cpp stop_test.cpp
          unattended_test.cpp guard_command_test.cpp room_test.cpp
  LINKS test_client test_project)
