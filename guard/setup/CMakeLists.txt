add_layer(guard_setup
  SOURCES hook_entries.cpp installation.cpp mod_folder.cpp plan.cpp program.cpp receipt.cpp
          settings_edit.cpp settings_file.cpp shell_words.cpp site.cpp status_line_entry.cpp
  LINKS guard_hook guard_plugin)
