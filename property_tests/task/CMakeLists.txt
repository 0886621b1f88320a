add_layer(test_project SOURCES project.cpp LINKS sim_process ${FMT_LIBRARY})
target_compile_definitions(test_project PRIVATE PROGRAMS_DIR="$<TARGET_FILE_DIR:cctask>")
add_dependencies(test_project cctask ccguard)

find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

add_tests(task_test
  SOURCES budget_test.cpp client_events_test.cpp commands_test.cpp commits_test.cpp
          finalize_test.cpp freeze_test.cpp git_versions_test.cpp hooks_test.cpp in_place_test.cpp
          isolation_test.cpp jobs_test.cpp landing_test.cpp names_test.cpp notice_test.cpp
          report_test.cpp run_test.cpp scale_test.cpp steering_test.cpp stops_test.cpp
          upgrade_test.cpp waits_test.cpp worktrees_test.cpp
  LINKS test_project task_notify guard_memory_host PkgConfig::httplib)
# It takes the longest, so it starts first.
set_tests_properties(task_test PROPERTIES COST 1000)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(havoc)
endif()
