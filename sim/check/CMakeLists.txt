set(Boost_USE_STATIC_LIBS ON)
find_package(Boost CONFIG REQUIRED COMPONENTS context)

add_layer(sim_check
  SOURCES audit_feed.cpp batch.cpp batch_desks.cpp batch_landing.cpp batch_oracle.cpp
          batch_steps.cpp batch_time.cpp checker.cpp checker_displays.cpp checker_probes.cpp
          designs.cpp exhaustive.cpp generator.cpp interleaver.cpp junit.cpp own_config.cpp
          reading_oracle.cpp report.cpp scenario_files.cpp shrink.cpp sightings.cpp simulation.cpp
          sweep.cpp verdicts.cpp waivers.cpp
  LINKS sim_audit sim_replay sim_world task_core Boost::context Threads::Threads)

file(GLOB scenario_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/fixtures/scenarios/*.json)
embed_files(sim_check built_in_files ${scenario_files})

add_tests(sim_check_test
  SOURCES batch_test.cpp designs_test.cpp exhaustive_test.cpp shrink_test.cpp sweep_test.cpp
  LINKS sim_check)
