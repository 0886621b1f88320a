add_layer(sim_probe
  SOURCES full_payloads.cpp judge.cpp probe.cpp probe_output.cpp stage.cpp
  LINKS sim_check sim_process)

file(GLOB case_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/fixtures/probe/*.json)
embed_files(sim_probe built_in_cases ${case_files})
