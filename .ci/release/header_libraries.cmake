# Stands in for find_package in a cross build. The packages' own targets would put the whole of
# /usr/include, with this system's C library, before the target's.
set(linked_headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${linked_headers})

function(add_header_library target header)
  cmake_path(GET header PARENT_PATH folder)
  find_path(${folder}_INCLUDE_DIR ${header} REQUIRED)
  file(CREATE_LINK ${${folder}_INCLUDE_DIR}/${folder} ${linked_headers}/${folder} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${linked_headers})
endfunction()

add_header_library(date::date date/date.h)
add_header_library(FastFloat::fast_float fast_float/fast_float.h)
add_header_library(fmt::fmt-header-only fmt/format.h)
add_header_library(nlohmann_json::nlohmann_json nlohmann/json.hpp)
add_header_library(rapidjson rapidjson/reader.h)
add_header_library(tl::expected tl/expected.hpp)
target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY=1)
