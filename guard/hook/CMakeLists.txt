add_layer(guard_hook
  SOURCES context.cpp gate.cpp input.cpp messages.cpp sensor.cpp status_line.cpp store.cpp
  LINKS guard_host guard_wire)
