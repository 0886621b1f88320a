# Like the conformance tests, it needs the real client. `make hunt` runs it.
if(NOT TARGET test_client)
  return()
endif()

add_library(test_hunt STATIC EXCLUDE_FROM_ALL likeness.cpp repertoire.cpp verdict.cpp worlds.cpp)
target_link_libraries(test_hunt PUBLIC test_client)

add_executable(hunt EXCLUDE_FROM_ALL hunter.cpp main.cpp)
target_link_libraries(hunt PRIVATE test_hunt CLI11::CLI11)
target_compile_definitions(hunt PRIVATE ISOLATE_PATH="${PROJECT_SOURCE_DIR}/property_tests/client/isolate")

foreach(target test_hunt hunt)
  target_compile_options(${target} PRIVATE -O0) # The client takes all the time.
endforeach()

add_tests(hunt_test SOURCES hunt_test.cpp LINKS test_hunt)
