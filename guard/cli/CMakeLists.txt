add_layer(guard_cli
  SOURCES command.cpp commands.cpp config.cpp controls.cpp doctor.cpp history.cpp install.cpp
          scripting.cpp session_option.cpp snoozing.cpp status.cpp
  LINKS guard_setup)

add_executable(ccguard main.cpp)
target_link_libraries(ccguard PRIVATE guard_cli)
if(CCGUARD_STATIC)
  target_sources(ccguard PRIVATE startup_heap.cpp)
  set_source_files_properties(startup_heap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_options(ccguard PRIVATE -static -Wl,--gc-sections)
endif()

add_tests(guard_cli_test
  SOURCES commands_test.cpp field_cases_test.cpp output_test.cpp quota_test.cpp
  LINKS guard_cli guard_memory_host)
