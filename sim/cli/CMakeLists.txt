add_library(sim_cli OBJECT
  check.cpp command.cpp exhaustive.cpp explain.cpp log_options.cpp main.cpp probe.cpp
  progress_bar.cpp record.cpp replay.cpp run.cpp usage.cpp whatif.cpp whatif_sweeps.cpp)
target_link_libraries(sim_cli
  PUBLIC CLI11::CLI11 sim_check sim_explain sim_page sim_probe sim_tuning)

add_executable(ccsim)
target_link_libraries(ccsim PRIVATE sim_cli)

# For .ci/sweep-coverage: ccsim, counting the lines of guard/core and guard/hook that it runs. These
# objects come before the libraries, and so take the place of theirs.
add_executable(ccsim_counted EXCLUDE_FROM_ALL)
foreach(layer guard_core guard_hook)
  get_target_property(folder ${layer} SOURCE_DIR)
  get_target_property(sources ${layer} SOURCES)
  list(TRANSFORM sources PREPEND ${folder}/)
  target_sources(ccsim_counted PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${layer})
endforeach()
set_target_properties(ccsim_counted PROPERTIES UNITY_BUILD_MODE GROUP)
target_compile_options(ccsim_counted PRIVATE -O0 --coverage)
target_link_options(ccsim_counted PRIVATE --coverage)
target_link_libraries(ccsim_counted PRIVATE sim_cli)
