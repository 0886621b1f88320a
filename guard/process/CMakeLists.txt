add_layer(guard_process
  SOURCES launch.cpp process.cpp spawn.cpp streams.cpp
  LINKS fmt::fmt-header-only tl::expected)
