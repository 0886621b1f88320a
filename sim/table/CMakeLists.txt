add_layer(sim_table SOURCES table.cpp LINKS guard_wire)
