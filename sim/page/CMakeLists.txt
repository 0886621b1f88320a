add_layer(sim_page SOURCES page.cpp timeline.cpp LINKS sim_replay sim_usage sim_whatif)

find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, which HTML reports embed")
find_file(CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH REQUIRED
          DOC "The licence of Chart.js")
configure_file(${CHART_JS} chart.js COPYONLY)
configure_file(${CHART_JS_LICENCE} chart.licence COPYONLY)
set(page_sources page.html page.css elements.js charts.js timeline.js trade.js replay.js whatif.js
                 usage.css usage.js main.js)
list(TRANSFORM page_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/assets/)
embed_files(sim_page page_files ${page_sources}
            ${CMAKE_CURRENT_BINARY_DIR}/chart.js ${CMAKE_CURRENT_BINARY_DIR}/chart.licence)

add_tests(sim_page_test SOURCES timeline_test.cpp LINKS sim_page)
