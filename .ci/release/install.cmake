# What `make install` and the packages carry.
include(GNUInstallDirs)

# The packages take the component "guard" from a cross build.
if(RELEASE_TARGET)
  # As a plain file it is not stripped again, so it stays the binary that was tested.
  install(PROGRAMS $<TARGET_FILE:ccguard> TYPE BIN COMPONENT guard)
  execute_process(COMMAND ${ZIG} env WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
                  OUTPUT_VARIABLE zig_settings COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "lib_dir[\" :=]+([^\"]+)" _ "${zig_settings}")
  cmake_path(ABSOLUTE_PATH CMAKE_MATCH_1 BASE_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE zig_lib)
  foreach(notice libc/musl/COPYRIGHT libcxx/LICENSE.TXT libcxxabi/LICENSE.TXT libunwind/LICENSE.TXT)
    cmake_path(GET notice PARENT_PATH library)
    cmake_path(GET library FILENAME library)
    install(FILES ${zig_lib}/${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences
            RENAME ${library} COMPONENT guard)
  endforeach()
  return()
endif()

install(TARGETS ccguard COMPONENT guard)
install(TARGETS ccsim cctask)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# Boost's licence asks for no notice in a binary. Other systems keep these files elsewhere.
if(EXISTS /etc/debian_version)
  foreach(package libcli11-dev libexpected-dev libfmt-dev libhowardhinnant-date-dev
                  libjs-chart.js libpcg-cpp-dev libutfcpp-dev nlohmann-json3-dev
                  libfast-float-dev rapidjson-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences
            RENAME ${package})
  endforeach()
  # Those notices cite this text by name.
  install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences)
endif()

set(completions ${PROJECT_BINARY_DIR}/completions)
foreach(program ccguard ccsim cctask)
  set(files ${completions}/bash/${program} ${completions}/zsh/_${program}
            ${completions}/fish/${program}.fish)
  add_custom_command(OUTPUT ${files}
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/completions $<TARGET_FILE:${program}> ${completions}
    DEPENDS ${program} ${CMAKE_CURRENT_LIST_DIR}/completions
    COMMENT "Writing the completions of ${program}" VERBATIM)
  list(APPEND completion_files ${files})
endforeach()
add_custom_target(completions ALL DEPENDS ${completion_files})

install(DIRECTORY ${completions}/bash/ DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${completions}/fish/ DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# The prefix is not known until then, and under /usr Debian's zsh does not look in site-functions.
install(CODE [[
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr$" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()]])
install(DIRECTORY ${completions}/zsh/ DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_folder})

include(${CMAKE_CURRENT_LIST_DIR}/package.cmake)
