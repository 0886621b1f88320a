find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(logs)
add_subdirectory(analysis)
add_subdirectory(cli)
