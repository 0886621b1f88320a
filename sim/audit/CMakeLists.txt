add_layer(sim_audit
  SOURCES attribution.cpp auditor.cpp causes.cpp flights.cpp news.cpp tab.cpp ways_out.cpp
          yields.cpp
  LINKS sim_scenario)

add_tests(sim_audit_test SOURCES auditor_test.cpp LINKS sim_audit)
