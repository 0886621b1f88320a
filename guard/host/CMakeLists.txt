add_layer(guard_host
  SOURCES files.cpp posix_host.cpp posix_process.cpp shared_file.cpp
  LINKS guard_core guard_process)
add_layer(guard_memory_host SOURCES memory_host.cpp LINKS guard_host)

add_tests(guard_host_test
  SOURCES files_test.cpp posix_host_test.cpp
  LINKS guard_memory_host)
