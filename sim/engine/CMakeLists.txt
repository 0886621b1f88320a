add_layer(sim_engine SOURCES scheduler.cpp LINKS guard_core)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize") # A sanitizer must see each block come and go.
  target_sources(sim_engine PRIVATE block_cache.cpp)
  set_source_files_properties(block_cache.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

add_tests(sim_engine_test SOURCES scheduler_test.cpp LINKS sim_engine)
