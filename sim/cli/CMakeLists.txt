add_executable(ccsim check.cpp command.cpp main.cpp replay.cpp run.cpp)
target_link_libraries(ccsim PRIVATE CLI11::CLI11 sim_analysis sim_check)
install(TARGETS ccsim)
