#include "sim/world/scenario_format.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "guard/wire/text.hpp"
#include "sim/world/input_file.hpp"
#include "sim/world/outcome_format.hpp"
#include "sim/world/scenario_sense.hpp"
#include "sim/world/schema.hpp"

namespace ccsim {
namespace {

using ccguard::failure;
using ccguard::printable;
using ccguard::to_text;

constexpr int scenario_version = 1;

template <class T>
concept Listed = requires(T list) { list.emplace_back(); };
template <class T>
concept Optional = requires(T value) { value.has_value(); };

/// A field that has its default is left out.
template <class T>
Json written(const T& value);

struct FieldWriter {
  Json object = Json::object();

  template <class T>
  void operator()(const char* key, const T& value, auto... /*range*/) {
    if constexpr (requires(T copy) { describe(*this, copy); }) {
      T copy = value;
      FieldWriter inner;
      describe(inner, copy);
      object[key] = inner.object;
    } else {
      object[key] = written(value);
    }
  }
};

Json without_defaults(const Json& object, const Json& defaults) {
  Json kept = Json::object();
  for (const auto& [key, value] : object.items()) {
    const Json& usual = ccguard::member(defaults, key);
    if (value == usual) continue;
    kept[key] = value.is_object() ? without_defaults(value, usual) : value;
  }
  return kept;
}

template <class T>
Json written(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return name_of(value);
  } else if constexpr (std::is_same_v<T, Duration>) {
    return value % 1s == 0s ? Json(value / 1s) : Json(in_seconds(value));
  } else if constexpr (std::is_same_v<T, Percent>) {
    return ccguard::json_of(value);
  } else if constexpr (std::is_same_v<T, GuardPlan>) {
    return json_of(value);
  } else if constexpr (std::is_same_v<T, Version>) {
    return fmt::format("{}", fmt::join(value, "."));
  } else if constexpr (Optional<T>) {
    return value ? written(*value) : Json{};
  } else if constexpr (Listed<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(written(item));
    return list;
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else {
    FieldWriter both;
    both("value", value);
    both("usual", T{});
    return without_defaults(both.object["value"], both.object["usual"]);
  }
}

/// Reads one object. The first mistake is kept in `error`.
struct FieldReader {
  const Json& object;
  std::string place;
  std::string& error;
  std::vector<std::string_view> known;

  void operator()(const char* key, auto& value, auto... range) {
    known.emplace_back(key);
    if (object.contains(key)) read(object[key], place_of(key), value, range...);
  }

  [[nodiscard]] std::string place_of(std::string_view key) const {
    return fmt::format("{}{}{}", place, place.empty() ? "" : ".", printable(key));
  }

  bool expect(bool good, const Json& found, const std::string& at, std::string_view what) const {
    if (!good && error.empty()) {
      error = fmt::format("{}: expected {}, found {:.40}", at, what, printable(to_text(found)));
    }
    return good;
  }

  void refuse_unknown_keys() const {
    for (const auto& [key, value] : object.items()) {
      if (!error.empty() || std::ranges::count(known, key) > 0) continue;
      error = fmt::format("{}: no such field; here there are {}", place_of(key),
                          fmt::join(known, ", "));
    }
  }

  void read(const Json& json, const std::string& at, bool& value) const {
    if (expect(json.is_boolean(), json, at, "true or false")) value = json;
  }

  void read(const Json& json, const std::string& at, std::string& value) const {
    if (expect(json.is_string(), json, at, "text")) value = json;
  }

  void read(const Json& json, const std::string& at, std::uint64_t& value) const {
    if (expect(json.is_number_integer() && json >= 0, json, at, "a whole number")) value = json;
  }

  void read(const Json& json, const std::string& at, int& value, int least, int most) const {
    const bool good = json.is_number_integer() && ccguard::number_between(json, least, most);
    if (expect(good, json, at, fmt::format("a whole number from {} to {}", least, most))) {
      value = json;
    }
  }

  void read(const Json& json, const std::string& at, Percent& value, Percent least,
            Percent most) const {
    const auto points = ccguard::number_between(json, least.points(), most.points());
    const auto what = fmt::format("points from {} to {}", least.points(), most.points());
    if (expect(points.has_value(), json, at, what)) value = Percent::of(*points);
  }

  void read(const Json& json, const std::string& at, Duration& value, Duration least,
            Duration most) const {
    const auto span = ccguard::parse_span(ccguard::string_of(json));
    const auto seconds = ccguard::number_between(span ? Json(in_seconds(*span)) : json,
                                                 in_seconds(least), in_seconds(most));
    const auto what = fmt::format(R"(seconds from {} to {}, or a time such as "1h30m")",
                                  in_seconds(least), most / 1s);
    if (expect(seconds.has_value(), json, at, what)) {
      value = Duration{std::llround(*seconds * 1000)};
    }
  }

  void read(const Json& json, const std::string& at, Version& value) const {
    std::string_view rest = ccguard::string_of(json);
    bool good = std::ranges::count(rest, '.') == 2;
    for (int& part : value) {
      const auto digits = rest.substr(0, rest.find('.'));
      rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
      const auto number = digits.size() < 7 ? ccguard::parse_number(digits) : std::nullopt;
      good = good && number;
      part = static_cast<int>(number.value_or(0));
    }
    expect(good, json, at, R"(a version such as "2.1.286")");
  }

  void read(const Json& json, const std::string& at, GuardPlan& value) const {
    if (!expect(json.is_object(), json, at, "an object")) return;
    auto plan = guard_plan_from(json);
    if (plan) value = std::move(*plan);
    if (!plan && error.empty()) error = fmt::format("{}: {}", at, plan.error());
  }

  template <class T>
  void read(const Json& json, const std::string& at, T& value, auto... range) const
    requires(std::is_enum_v<T> || Optional<T> || sizeof...(range) == 0)
  {
    if constexpr (std::is_enum_v<T>) {
      const auto names = names_of(value);
      const auto* const name = std::find(names.begin(), names.end(), ccguard::string_of(json));
      if (expect(name != names.end(), json, at, fmt::format("one of {}", fmt::join(names, ", ")))) {
        value = static_cast<T>(name - names.begin());
      }
    } else if constexpr (Optional<T>) {
      if (!json.is_null()) read(json, at, value.emplace(), range...);
    } else if constexpr (Listed<T>) {
      if (!expect(json.is_array(), json, at, "a list")) return;
      for (std::size_t i = 0; i < json.size(); ++i) {
        read(json[i], fmt::format("{}[{}]", at, i), value.emplace_back());
      }
    } else if (expect(json.is_object(), json, at, "an object")) {
      FieldReader inner{json, at, error};
      describe(inner, value);
      inner.refuse_unknown_keys();
    }
  }
};

}  // namespace

Result<Scenario> scenario_from(const Json& json, Player player) {
  if (!json.is_object()) return failure("expected a JSON object");
  Scenario scenario;
  std::string error;
  FieldReader reader{json, "", error};
  int version = scenario_version;
  reader("version", version, 1, scenario_version);
  describe(reader, scenario);
  reader.known.emplace_back("expect");
  reader.refuse_unknown_keys();
  if (!error.empty()) return tl::unexpected{error};
  if (json.contains("expect")) {
    if (const auto valid = check_expectation(json["expect"]); !valid) {
      return ccguard::error_of(valid);
    }
    scenario.expect = to_text(json["expect"]);
  }
  return check_sense(scenario, player).map([&] { return scenario; });
}

Result<Scenario> parse_scenario(std::string_view text, Player player) {
  return ccguard::parse_json(text).and_then(
      [&](const Json& json) { return scenario_from(json, player); });
}

Result<Scenario> load_scenario(const std::string& path, Player player) {
  return read_input(path).and_then([&](const std::string& text) {
    return parse_scenario(text, player).map_error(in_file(path));
  });
}

Json json_of(const Scenario& scenario) {
  Json json = written(scenario);
  if (!scenario.expect.empty()) json["expect"] = Json::parse(scenario.expect);
  return json;
}

}  // namespace ccsim
