cmake_minimum_required(VERSION 3.25)
project(ccguard VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(CCGUARD_STATIC "Link ccguard statically: loading libraries would double a hook's time" ${LINUX})
set(FMT_LIBRARY fmt::fmt-header-only CACHE STRING "fmt::fmt compiles faster, but may be a shared library")
option(BUILD_TESTING "Build the tests and benchmarks" OFF)

find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()

if(RELEASE_TARGET) # A cross build of ccguard alone.
  include(.ci/release/header_libraries.cmake)
else()
  find_package(CLI11 REQUIRED)
  find_package(date REQUIRED)
  find_package(FastFloat REQUIRED)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json 3.11 REQUIRED)
  find_package(RapidJSON REQUIRED)
  find_package(tl-expected REQUIRED)
  if(NOT TARGET rapidjson) # Release 1.1.0 defines no target.
    add_library(rapidjson INTERFACE IMPORTED)
    target_include_directories(rapidjson INTERFACE ${RAPIDJSON_INCLUDE_DIRS})
  endif()
endif()
if(BUILD_TESTING)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(CCGUARD_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)

# One folder's library. LINKS names the layers that it may call.
function(add_layer name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINKS" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC ${ARG_LINKS})
endfunction()

function(add_test_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINKS" ${ARGN})
  add_executable(${name} EXCLUDE_FROM_ALL ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINKS} GTest::gmock GTest::gtest_main)
  # At -O2 they would spend more time compiling than running. A sanitized build keeps its -Og: the
  # linker takes a test's copy of each template, so -O0 here would slow the layers too.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O0>)
  target_compile_definitions(${name} PRIVATE FIXTURES_DIR="${PROJECT_SOURCE_DIR}/fixtures")
endfunction()

# One folder's tests. They link that layer alone, so a call against the layering does not link.
function(add_tests name)
  if(NOT BUILD_TESTING)
    return()
  endif()
  add_test_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  add_dependencies(tests ${name})
endfunction()

# Gives a target the header NAME.hpp, in which NAME lists the name and the text of each file.
function(embed_files target name)
  set(header "#pragma once\n#include <array>\n#include <string_view>\n#include <utility>\n")
  string(APPEND header "inline constexpr auto ${name} = "
                       "std::to_array<std::pair<std::string_view, std::string_view>>({\n")
  foreach(path IN LISTS ARGN)
    file(READ ${path} text)
    cmake_path(GET path FILENAME file_name)
    string(LENGTH "${text}" size) # A compiler gives up counting a long text itself.
    string(APPEND header "{\"${file_name}\", {R\"embedded(${text})embedded\", ${size}}},\n")
  endforeach()
  set(folder ${PROJECT_BINARY_DIR}/embedded)
  file(WRITE ${folder}/${name}.new "${header}});\n")
  file(COPY_FILE ${folder}/${name}.new ${folder}/${name}.hpp ONLY_IF_DIFFERENT)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

add_custom_target(tests)
add_subdirectory(guard)
if(NOT RELEASE_TARGET)
  add_subdirectory(sim)
endif()
include(.ci/release/install.cmake)
if(BUILD_TESTING)
  add_subdirectory(property_tests EXCLUDE_FROM_ALL)
  if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize") # Its times would mean nothing.
    add_subdirectory(bench EXCLUDE_FROM_ALL)
  endif()
endif()
