find_package(simdjson REQUIRED)

add_layer(sim_transcripts
  SOURCES line_reader.cpp transcript_files.cpp transcript_line.cpp transcripts.cpp
  LINKS guard_hook)
target_link_libraries(sim_transcripts PRIVATE simdjson::simdjson)

add_tests(sim_transcripts_test SOURCES transcripts_test.cpp LINKS sim_transcripts guard_memory_host)
