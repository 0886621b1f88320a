add_layer(sim_replay
  SOURCES recording.cpp recording_format.cpp replay.cpp replay_output.cpp usage_series.cpp
  LINKS sim_logs sim_scenario)

add_tests(sim_replay_test
  SOURCES recording_test.cpp replay_output_test.cpp replay_test.cpp usage_series_test.cpp
  LINKS sim_replay guard_memory_host)
