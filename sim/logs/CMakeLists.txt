find_package(Iconv REQUIRED)
find_package(simdjson REQUIRED)
find_path(UTF8CPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_layer(sim_logs
  SOURCES assumptions.cpp columns.cpp csv_log.cpp csv_parser.cpp desktop_history.cpp field_name.cpp
          history.cpp json_fields.cpp json_log.cpp log_files.cpp log_input.cpp log_reader.cpp
          record_format.cpp reset_finder.cpp time_estimator.cpp time_mender.cpp time_sorter.cpp
          utf16.cpp value_reader.cpp written_number.cpp written_time.cpp zone_finder.cpp
  LINKS guard_hook Iconv::Iconv ${CSV_LIBRARY})
# In one unit with the rest, the compiler runs out of its allowance for inlining simdjson's calls.
set_source_files_properties(json_fields.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(sim_logs PRIVATE simdjson::simdjson)
target_include_directories(sim_logs SYSTEM PRIVATE ${CSV_INCLUDE_DIR} ${UTF8CPP_INCLUDE_DIR})

add_tests(sim_logs_test
  SOURCES csv_log_test.cpp history_test.cpp json_fields_test.cpp log_reader_test.cpp
          reset_finder_test.cpp time_estimator_test.cpp value_reader_test.cpp wrong_times_test.cpp
  LINKS sim_logs guard_memory_host)
