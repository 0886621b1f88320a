add_executable(ccsim
  main.cpp
)
target_link_libraries(ccsim PRIVATE CLI11::CLI11 guard_hook)
# CLI11 is slow to optimise, and nothing here is hot.
target_compile_options(ccsim PRIVATE -O0)
install(TARGETS ccsim)
