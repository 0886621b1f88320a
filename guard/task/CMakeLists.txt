add_subdirectory(core)
add_subdirectory(notify)
add_subdirectory(system)
add_subdirectory(cli)
