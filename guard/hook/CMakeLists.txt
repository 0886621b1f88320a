add_layer(guard_hook
  SOURCES client.cpp client_settings.cpp context.cpp gate.cpp holds.cpp input.cpp lift.cpp messages.cpp
          own_line.cpp ruling.cpp sensor.cpp server.cpp status_line.cpp store.cpp
  LINKS guard_host guard_wire)

add_tests(guard_hook_test
  SOURCES gate_test.cpp hold_test.cpp mod_test.cpp own_line_test.cpp sensor_test.cpp
  LINKS guard_hook guard_memory_host)
