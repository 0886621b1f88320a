# A program of its own, as it enters a namespace and adopts orphans.
add_tests(task_havoc_test
  SOURCES havoc_test.cpp machine.cpp moments_test.cpp scene.cpp
  LINKS test_project guard_wire)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(task_havoc_test PRIVATE ROUNDS=1)
else()
  target_compile_definitions(task_havoc_test PRIVATE ROUNDS=3)
endif()
