add_layer(sim_usage
  SOURCES breakdown.cpp breakdown_output.cpp point_ledger.cpp rises.cpp since.cpp
  LINKS sim_logs sim_table sim_transcripts)

add_tests(sim_usage_test SOURCES breakdown_test.cpp LINKS sim_usage sim_engine guard_memory_host)
