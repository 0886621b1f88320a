# What the conformance tests share with the simulator.
add_layer(sim_scenario
  SOURCES command_line.cpp guard_plan.cpp guard_plan_format.cpp input_file.cpp outcome_format.cpp
          provider.cpp scenario_format.cpp scenario_sense.cpp timers.cpp
  LINKS guard_wire)

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost CONFIG REQUIRED COMPONENTS context)

add_layer(sim_world
  SOURCES agents.cpp bytes_guard.cpp commands.cpp daemons.cpp hooks.cpp hosted_gate.cpp
          main_loop.cpp payloads.cpp requests.cpp rules_guard.cpp status_line.cpp tools.cpp user.cpp
          user_machine.cpp workflow.cpp world.cpp
  LINKS sim_engine sim_scenario guard_cli guard_memory_host Boost::context)

add_tests(sim_scenario_test
  SOURCES provider_test.cpp scenario_format_test.cpp timers_test.cpp
  LINKS sim_scenario)
