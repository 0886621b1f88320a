add_layer(guard_core
  SOURCES blocks.cpp breach.cpp decision.cpp forecast.cpp merge.cpp
  LINKS fmt::fmt-header-only tl::expected)
