add_layer(guard_setup
  SOURCES doctor.cpp doctor_install.cpp doctor_settings.cpp doctor_switches.cpp hook_entries.cpp
          installation.cpp mod_folder.cpp plan.cpp program.cpp receipt.cpp settings_edit.cpp
          settings_file.cpp shell_words.cpp site.cpp status_line_entry.cpp
  LINKS guard_hook guard_plugin)

add_tests(guard_setup_test
  SOURCES doctor_test.cpp installation_test.cpp settings_edit_test.cpp
  LINKS guard_setup guard_memory_host)
