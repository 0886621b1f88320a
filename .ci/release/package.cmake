# The .deb and the .tar.gz. They take ccguard from the musl build, which starts faster than this one's.
set(packaged_target ${CMAKE_SYSTEM_PROCESSOR}-linux)
set(CPACK_INSTALL_CMAKE_PROJECTS
  ${PROJECT_BINARY_DIR} ${PROJECT_NAME} Unspecified /
  ${PROJECT_SOURCE_DIR}/build/dist/${packaged_target} ${PROJECT_NAME} guard /)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-${packaged_target})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Stops Claude Code at a chosen share of a usage window")
set(CPACK_PACKAGE_DESCRIPTION "ccguard is the guard. cctask runs long batches with checkpoints.
ccsim simulates both, replays logs and compares thresholds.")
set(CPACK_PACKAGE_CONTACT "The ccguard maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS git)
# cctask loads libcurl only to send a notification.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4, ca-certificates")
include(CPack)
