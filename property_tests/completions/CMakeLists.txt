add_tests(completions_test SOURCES completions_test.cpp LINKS sim_process)
target_compile_definitions(completions_test PRIVATE COMPLETIONS_DIR="${completions}")
add_dependencies(completions_test completions)
