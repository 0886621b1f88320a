add_executable(ccsim
  check.cpp command.cpp exhaustive.cpp explain.cpp log_options.cpp main.cpp probe.cpp
  progress_bar.cpp record.cpp replay.cpp run.cpp whatif.cpp whatif_sweeps.cpp)
target_link_libraries(ccsim PRIVATE CLI11::CLI11 sim_analysis sim_check sim_page sim_probe sim_sweeps)
