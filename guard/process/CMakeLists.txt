add_layer(guard_process
  SOURCES launch.cpp process.cpp spawn.cpp streams.cpp
  LINKS ${FMT_LIBRARY} tl::expected)
