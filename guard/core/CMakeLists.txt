add_layer(guard_core
  SOURCES blocks.cpp breach.cpp bypass.cpp decision.cpp forecast.cpp limits.cpp logins.cpp merge.cpp
          pace.cpp release.cpp session_events.cpp snooze.cpp spending.cpp wind_down.cpp
  LINKS ${FMT_LIBRARY} tl::expected)

add_tests(guard_core_test
  SOURCES blocks_test.cpp breach_test.cpp bypass_test.cpp decision_test.cpp forecast_test.cpp
          limits_test.cpp logins_test.cpp merge_test.cpp pace_test.cpp release_test.cpp
          session_events_test.cpp snooze_test.cpp spending_test.cpp state_test.cpp
          wind_down_test.cpp
  LINKS guard_core)
