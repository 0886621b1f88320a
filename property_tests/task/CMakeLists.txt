add_layer(test_project SOURCES project.cpp LINKS sim_process fmt::fmt-header-only)
target_compile_definitions(test_project PRIVATE PROGRAMS_DIR="$<TARGET_FILE_DIR:cctask>")
add_dependencies(test_project cctask ccguard)

find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

add_tests(task_test
  SOURCES client_events_test.cpp commands_test.cpp commits_test.cpp freeze_test.cpp kill_test.cpp
          names_test.cpp notice_test.cpp run_test.cpp stops_test.cpp
  LINKS test_project task_notify guard_memory_host PkgConfig::httplib)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(task_test PRIVATE KILLS=20)
else()
  target_compile_definitions(task_test PRIVATE KILLS=150)
endif()

# The kills take as long as the rest, so ctest runs the two side by side.
set_tests_properties(task_test PROPERTIES ENVIRONMENT "GTEST_FILTER=-Kills.*")
add_test(NAME task_kill_test COMMAND task_test --gtest_brief=1 --gtest_filter=Kills.*)
