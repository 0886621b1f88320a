# A toolchain file: builds with the program ZIG for RELEASE_TARGET, such as aarch64-macos.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG RELEASE_TARGET)

if(RELEASE_TARGET MATCHES "^(x86_64|aarch64)-linux$")
  set(CMAKE_SYSTEM_NAME Linux)
  set(triple ${RELEASE_TARGET}-musl)
elseif(RELEASE_TARGET MATCHES "^(x86_64|aarch64)-macos$")
  set(CMAKE_SYSTEM_NAME Darwin)
  set(triple ${RELEASE_TARGET})
else()
  message(FATAL_ERROR "\"${RELEASE_TARGET}\" is not a target: see TARGETS in the Makefile")
endif()
set(CMAKE_SYSTEM_PROCESSOR ${CMAKE_MATCH_1})

set(CMAKE_CXX_COMPILER ${ZIG} c++ -target ${triple})
set(CMAKE_CXX_COMPILER_LAUNCHER "") # Zig has a cache of its own.
# Zig builds a libc++ for each set of flags, which takes a minute. So trials do not link, and the
# preset puts its flags in CMAKE_CXX_FLAGS, which alone reach CMake's first look at the compiler.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# This system's archiver may not know the target's object format.
set(CMAKE_CXX_ARCHIVE_CREATE "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
