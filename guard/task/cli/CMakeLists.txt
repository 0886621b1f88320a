add_executable(cctask freezing.cpp main.cpp readiness.cpp records.cpp status.cpp)
target_link_libraries(cctask PRIVATE CLI11::CLI11 task_system)
