add_layer(task_core
  SOURCES activity.cpp breaker.cpp client_stream.cpp finalization.cpp item_text.cpp jobs.cpp
          journal.cpp landing_line.cpp manifest.cpp pacing.cpp records.cpp runner.cpp step.cpp
          tally.cpp
  LINKS guard_wire)

add_tests(task_core_test
  SOURCES client_stream_test.cpp item_text_test.cpp manifest_test.cpp runner_test.cpp step_test.cpp
  LINKS task_core)
