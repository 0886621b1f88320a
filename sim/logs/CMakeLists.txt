find_package(Iconv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

add_layer(sim_logs
  SOURCES assumptions.cpp columns.cpp csv_log.cpp csv_parser.cpp history.cpp log_files.cpp log_input.cpp
          log_reader.cpp record_format.cpp splitter.cpp time_estimator.cpp utf16.cpp
          value_reader.cpp written_number.cpp written_time.cpp
  LINKS guard_hook Iconv::Iconv ${CSV_LIBRARY})
target_include_directories(sim_logs SYSTEM PRIVATE ${CSV_INCLUDE_DIR})

add_tests(sim_logs_test
  SOURCES csv_log_test.cpp history_test.cpp log_reader_test.cpp time_estimator_test.cpp
          value_reader_test.cpp
  LINKS sim_logs guard_memory_host)
