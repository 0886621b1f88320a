add_executable(ccsim
  main.cpp
  replay.cpp
)
target_link_libraries(ccsim PRIVATE CLI11::CLI11 guard_hook)
target_link_libraries(ccsim PRIVATE sim_analysis)
# CLI11 is slow to optimise, and nothing here is hot.
target_compile_options(ccsim PRIVATE -O0)
install(TARGETS ccsim)
