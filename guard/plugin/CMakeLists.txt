add_layer(guard_plugin SOURCES mod.cpp LINKS guard_wire)
# In the order in which they are joined: each after those that it imports.
set(scripts session.js program.js loops.js reports.js wind_down.js holds.js spinner.js later.js
            make_way.js command.js mod.js)
list(TRANSFORM scripts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
embed_files(guard_plugin mod_source ${scripts})
