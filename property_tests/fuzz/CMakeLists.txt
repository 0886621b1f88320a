# It links only in the `fuzz` preset. The others define it so that it can be linted.
add_executable(fuzzer guard_targets.cpp json_target.cpp main.cpp sim_targets.cpp target.cpp
                      task_targets.cpp)
target_link_libraries(fuzzer
  PRIVATE guard_cli guard_memory_host sim_process sim_replay sim_whatif task_core)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
target_compile_definitions(fuzzer PRIVATE FIXTURES_DIR="${PROJECT_SOURCE_DIR}/fixtures")
