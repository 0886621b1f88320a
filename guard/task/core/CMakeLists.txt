add_layer(task_core
  SOURCES breaker.cpp client_stream.cpp item_text.cpp manifest.cpp runner.cpp
  LINKS guard_wire)

add_tests(task_core_test
  SOURCES client_stream_test.cpp manifest_test.cpp runner_test.cpp
  LINKS task_core)
