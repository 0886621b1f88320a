add_layer(guard_wire
  SOURCES account_format.cpp event_format.cpp hold_format.cpp json.cpp json_framer.cpp json_reader.cpp json_text.cpp
          json_writer.cpp line_cache_format.cpp report_format.cpp settings_format.cpp
          state_format.cpp text.cpp
  LINKS guard_core date::date nlohmann_json::nlohmann_json)
target_link_libraries(guard_wire PRIVATE FastFloat::fast_float rapidjson)

add_tests(guard_wire_test
  SOURCES json_test.cpp json_writer_test.cpp settings_format_test.cpp state_format_test.cpp text_test.cpp
  LINKS guard_wire)
