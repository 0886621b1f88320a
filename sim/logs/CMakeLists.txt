add_layer(sim_logs
  SOURCES history.cpp log_input.cpp log_reader.cpp record.cpp splitter.cpp time_estimator.cpp
  LINKS guard_hook)
add_tests(sim_logs_test
  SOURCES history_test.cpp log_reader_test.cpp time_estimator_test.cpp
  LINKS sim_logs guard_memory_host)
