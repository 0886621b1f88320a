add_executable(cctask clean.cpp freezing.cpp item_list.cpp main.cpp planning.cpp readiness.cpp
                      records.cpp report.cpp running.cpp status.cpp)
target_link_libraries(cctask PRIVATE CLI11::CLI11 task_report task_system)
if(CCGUARD_STATIC)
  # Not all of it, as libcurl is loaded when needed. Each `cctask done` is a new process.
  target_link_options(cctask PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
endif()
