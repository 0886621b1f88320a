#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "guard/core/result.hpp"

// How an item's name gets into a command, a script or a file name, and stays data there.
namespace cctask {

inline constexpr std::string_view item_placeholder = "{item}";
inline constexpr const char* item_variable = "CCTASK_ITEM";

/// For a word that no shell will see.
std::string with_item(std::string_view text, std::string_view item);

/// For a shell script: each placeholder becomes a quoted reference to `item_variable`, so the shell
/// never sees the item as code. Comments, `${item}` and `\{item}` stay as they are. A placeholder
/// that stands where no reference is sure to give the name is an error.
ccguard::Result<std::string> with_item_reference(std::string_view script);

/// Whether an item that begins with `-` could pass for an option: a placeholder starts a word, and
/// neither `--` nor a shell's `-c SCRIPT` comes before it in that command.
bool may_be_read_as_option(const std::vector<std::string>& words);
bool may_be_read_as_option(std::string_view script);

/// One harmless part of a path, or of a git ref. Different names may give the same.
std::string safe_name(std::string_view name);

}  // namespace cctask
