add_layer(sim_check
  SOURCES checker.cpp designs.cpp generator.cpp overshoot.cpp reading_oracle.cpp report.cpp shrink.cpp
          simulation.cpp sweep.cpp waivers.cpp
  LINKS sim_world Threads::Threads)
