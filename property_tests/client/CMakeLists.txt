# Not a part of `tests` or of ctest: it needs the real client. `make test-client` runs it.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
endif()
if(NOT httplib_FOUND)
  return()
endif()

add_test_program(client_test
  SOURCES drivable.cpp messages.cpp mock_api.cpp real_client_test.cpp reports.cpp scenario_test.cpp
          script.cpp subscriber.cpp terminal.cpp tool_calls.cpp trial.cpp
  LINKS sim_check test_login PkgConfig::httplib)
