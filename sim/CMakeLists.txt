find_package(Threads REQUIRED)

add_subdirectory(engine)
add_subdirectory(process)
add_subdirectory(world)
add_subdirectory(check)
add_subdirectory(logs)
add_subdirectory(analysis)
add_subdirectory(cli)
