add_layer(guard_plugin SOURCES mod.cpp LINKS guard_wire)
embed_files(guard_plugin mod_source ${CMAKE_CURRENT_SOURCE_DIR}/mod.js
            ${CMAKE_CURRENT_SOURCE_DIR}/program.js)
