add_layer(sim_analysis
  SOURCES distinct_count.cpp explain.cpp recording.cpp recording_format.cpp replay.cpp
          replay_output.cpp usage_series.cpp
  LINKS sim_logs sim_scenario)

add_tests(sim_analysis_test
  SOURCES distinct_count_test.cpp explain_test.cpp recording_test.cpp replay_output_test.cpp
          replay_test.cpp
  LINKS sim_analysis guard_memory_host)

add_layer(sim_whatif
  SOURCES calibration.cpp counterfactual.cpp demand.cpp grid.cpp habits.cpp simulated_user.cpp
          table.cpp whatif.cpp whatif_output.cpp
  LINKS sim_logs sim_scenario Threads::Threads)

add_layer(sim_page SOURCES page.cpp timeline.cpp LINKS sim_analysis sim_whatif)

find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, which HTML reports embed")
find_file(CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH REQUIRED
          DOC "The licence of Chart.js")
configure_file(${CHART_JS} chart.js COPYONLY)
configure_file(${CHART_JS_LICENCE} chart.licence COPYONLY)
set(page_sources page.html page.css elements.js charts.js timeline.js trade.js replay.js whatif.js
                 main.js)
list(TRANSFORM page_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/)
embed_files(sim_page page_files ${page_sources}
            ${CMAKE_CURRENT_BINARY_DIR}/chart.js ${CMAKE_CURRENT_BINARY_DIR}/chart.licence)

add_tests(sim_page_test SOURCES timeline_test.cpp usage_series_test.cpp LINKS sim_page)
add_tests(sim_whatif_test SOURCES sweeps_test.cpp whatif_test.cpp LINKS sim_sweeps sim_whatif)

add_layer(sim_sweeps SOURCES sweeps.cpp LINKS sim_check sim_whatif)
