find_package(benchmark REQUIRED)

add_executable(batch_bench batch_bench.cpp)
target_link_libraries(batch_bench PRIVATE test_project)

add_executable(headroom_bench headroom_bench.cpp)
target_link_libraries(headroom_bench PRIVATE test_people)

add_executable(hook_bench hook_bench.cpp)
target_link_libraries(hook_bench
  PRIVATE guard_hook guard_memory_host test_login benchmark::benchmark_main)

add_executable(latency_bench latency_bench.cpp latency_cases.cpp)
target_link_libraries(latency_bench PRIVATE test_login)

add_executable(hold_bench hold_bench.cpp)
target_link_libraries(hold_bench PRIVATE test_login)

add_executable(replay_bench replay_bench.cpp)
target_link_libraries(replay_bench PRIVATE test_login)
target_compile_definitions(replay_bench PRIVATE
  CCSIM_PATH="$<TARGET_FILE:ccsim>" FIXTURES_DIR="${PROJECT_SOURCE_DIR}/fixtures")
add_dependencies(replay_bench ccsim)

add_executable(sim_bench sim_bench.cpp)
target_link_libraries(sim_bench PRIVATE sim_check)

add_executable(usage_bench usage_bench.cpp)
target_link_libraries(usage_bench PRIVATE test_login)
target_compile_definitions(usage_bench PRIVATE
  CCSIM_PATH="$<TARGET_FILE:ccsim>" FIXTURES_DIR="${PROJECT_SOURCE_DIR}/fixtures")
add_dependencies(usage_bench ccsim)

add_executable(whatif_bench whatif_bench.cpp)
target_link_libraries(whatif_bench PRIVATE test_people)

# Built with the tests so that they do not rot, but never run as one: a time is noise in CI.
add_dependencies(tests
  batch_bench headroom_bench hold_bench hook_bench latency_bench replay_bench sim_bench usage_bench
  whatif_bench)

if(TARGET test_client)
  add_executable(client_bench EXCLUDE_FROM_ALL client_bench.cpp)
  target_link_libraries(client_bench PRIVATE test_client)
endif()
