find_package(CURL 7.66 REQUIRED)
find_package(Threads REQUIRED)
find_path(UTF8CPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

add_layer(task_notify
  SOURCES destinations.cpp libcurl.cpp messages.cpp notifier.cpp outbox.cpp secrets.cpp transport.cpp
  LINKS guard_host guard_wire Threads::Threads ${CMAKE_DL_LIBS})
# libcurl gives its headers alone: libcurl.hpp says why.
target_include_directories(task_notify SYSTEM PUBLIC ${CURL_INCLUDE_DIRS} ${UTF8CPP_INCLUDE_DIR})

if(BUILD_TESTING)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
endif()
add_tests(task_notify_test
  SOURCES destinations_test.cpp mail_test.cpp messages_test.cpp notifier_test.cpp outbox_test.cpp
          secrets_test.cpp
  LINKS task_notify guard_memory_host PkgConfig::httplib)
