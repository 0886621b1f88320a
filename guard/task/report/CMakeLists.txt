add_layer(task_report SOURCES page.cpp report.cpp text.cpp wording.cpp LINKS task_core)
set(page_sources page.html page.css page.js)
list(TRANSFORM page_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/)
embed_files(task_report report_page_files ${page_sources})

add_tests(task_report_test SOURCES report_test.cpp LINKS task_report)
