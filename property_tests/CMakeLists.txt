add_subdirectory(process)
add_subdirectory(binary)
add_subdirectory(properties)
add_subdirectory(ccsim)
