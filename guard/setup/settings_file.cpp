#include "guard/setup/settings_file.hpp"

#include "guard/host/files.hpp"
#include "guard/wire/text.hpp"

namespace ccguard {
namespace {

Result<> check_types(const Json& settings) {
  if (!settings.is_object()) return failure("it is not a JSON object");
  for (const char* key : {"hooks", "env", "statusLine"}) {
    if (settings.contains(key) && !settings[key].is_object()) {
      return failure("\"{}\" must be an object", key);
    }
  }
  for (const auto& [event, groups] : member(settings, "hooks").items()) {
    if (!groups.is_array()) return failure("\"hooks.{}\" must be an array", printable(event));
  }
  const Json& line = member(settings, "statusLine");
  if (!line.is_null() && !member(line, "command").is_string()) {
    return failure("\"statusLine.command\" must be a string");
  }
  return {};
}

Result<Json> parse_settings(std::string_view bytes) {
  if (trimmed(without_byte_order_mark(bytes)).empty()) return Json::object();
  auto json = parse_json(bytes);
  if (!json) return json;
  // The library takes this byte for the end of the text, so what follows it would be lost.
  if (const auto at = bytes.find('\0'); at != std::string_view::npos) {
    return failure("byte {} is a NUL", at + 1);
  }
  return check_types(*json).map([&] { return std::move(*json); });
}

/// That of the first member. Two spaces, as the client writes, if it has no line of its own.
std::string_view indentation_of(std::string_view text) {
  const auto before_key = text.substr(0, text.find('"'));
  const auto line_break = before_key.rfind('\n');
  if (before_key == text || line_break == std::string_view::npos) return "  ";
  const auto line = before_key.substr(line_break + 1);
  return line.substr(0, line.find_first_not_of(" \t"));
}

}  // namespace

Result<SettingsFile> SettingsFile::read(Host& host, const std::string& path) {
  auto bytes = read_file(host, path);
  if (!bytes) return error_of(bytes);
  auto json = parse_settings(bytes->value_or(""));
  if (!json) return failure("{}: {}", path, json.error());
  return SettingsFile{path, std::move(*bytes), std::move(*json)};
}

std::string SettingsFile::bytes_for(const Json& edited) const {
  const std::string old = bytes.value_or("");
  const auto indentation = indentation_of(old);
  const std::string_view line_end = old.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  auto text =
      edited.dump(static_cast<int>(indentation.size()), indentation.starts_with('\t') ? '\t' : ' ',
                  false, Json::error_handler_t::replace);
  if (!old.ends_with('}')) text += '\n';

  std::string laid_out{old.starts_with(byte_order_mark) ? byte_order_mark : ""};
  for (const char& letter : text) {
    laid_out += letter == '\n' ? line_end : std::string_view{&letter, 1};
  }
  return laid_out;
}

}  // namespace ccguard
