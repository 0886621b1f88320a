#pragma once

#include <string>
#include <string_view>

// How an item's name gets into a command, a script or a file name, and stays data there.
namespace cctask {

inline constexpr std::string_view item_placeholder = "{item}";
inline constexpr const char* item_variable = "CCTASK_ITEM";

/// For a word that no shell will see.
std::string with_item(std::string_view text, std::string_view item);

/// For a shell script: each placeholder becomes a quoted reference to `item_variable`, whatever
/// quotes it stands in. The shell never sees the item as code.
std::string with_item_reference(std::string_view script);

/// One harmless part of a path, or of a branch's name. Different names may give the same.
std::string safe_name(std::string_view name);

}  // namespace cctask
