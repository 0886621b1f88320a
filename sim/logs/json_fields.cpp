#include "sim/logs/json_fields.hpp"

#include <simdjson.h>
#include <utf8.h>

#include <span>

#include "guard/wire/json_framer.hpp"
#include "guard/wire/json_text.hpp"
#include "guard/wire/report_format.hpp"
#include "sim/logs/key_cache.hpp"

namespace ccsim {
using namespace ccguard;
namespace dom = simdjson::dom;
namespace {

Json scalar_of(dom::element value) {
  constexpr std::size_t longest_text = 256;
  if (value.is_string()) return value.get_string().value_unsafe().substr(0, longest_text);
  if (value.is_int64()) return value.get_int64().value_unsafe();
  if (value.is_number()) return value.get_double().value_unsafe();
  return value.is_bool() ? Json(value.get_bool().value_unsafe()) : Json::array();
}

bool has_limits(const Fields& fields) {
  return fields.has(Role::usage) || fields.has(Role::reset) || fields.has(Role::status);
}

/// Depth counts for more than words: the outermost time is the one that the logger took.
constexpr int vagueness_of_depth = 4;

}  // namespace

class JsonFields::Walker {
 public:
  simdjson::error_code read(std::string_view text, std::vector<Fields>& records) {
    if (parser_.capacity() == 0) {
      if (const auto error = parser_.allocate(text.size(), max_json_depth + 1)) return error;
    }
    dom::object object;
    if (const auto error = parser_.parse(text.data(), text.size()).get(object)) return error;

    Fields fields = fields_of(object, 0);
    const auto before = records.size();
    if (!has_limits(fields) && !fields.report) add_listed(object, fields, records);
    if (records.size() == before) records.push_back(std::move(fields));
    return simdjson::SUCCESS;
  }

 private:
  using Member = std::pair<std::string_view, dom::element>;

  struct Wrapper {
    std::string_view key;
    dom::object object;
    int depth;
  };

  /// An object under an unknown key may be a payload, or about something else altogether. It counts
  /// only if it has limits or a session that the objects around it lack.
  Fields fields_of(dom::object object, int depth) {
    Fields fields;
    const auto first = wrappers_.size();
    add_members(object, {}, depth, fields);
    bool found_limits = fields.has(Role::usage) && fields.has(Role::reset);
    const auto end = found_limits ? first : wrappers_.size();
    for (auto index = first; index < end; ++index) {
      const Wrapper wrapper = wrappers_[index];
      Fields inner = fields_of(wrapper.object, wrapper.depth);
      if (has_limits(inner) && std::exchange(found_limits, true)) {
        fields.left_out.emplace_back(wrapper.key);
      } else if (has_limits(inner) || (inner.is_record && !fields.is_record)) {
        unwrap(std::move(inner), fields);
      }
    }
    wrappers_.resize(first);
    return fields;
  }

  static void unwrap(Fields inner, Fields& outer) {
    for (FieldValue& each : inner.values) outer.offer(std::move(each));
    if (inner.report) outer.report = std::move(inner.report);
    std::ranges::move(inner.left_out, std::back_inserter(outer.left_out));
    outer.is_record = true;
    outer.of_one_response |= inner.of_one_response;
  }

  void add_members(dom::object object, const FieldName& outer, int depth, Fields& fields) {
    bool is_payload = false;
    const auto first_for_sensor = for_sensor_.size();
    for (const auto [text, value] : object) {
      const JsonKey& key = keys_.find(text, outer);
      if (key.for_sensor) for_sensor_.emplace_back(text, value);
      dom::object inner;
      const bool is_object = value.get(inner) == simdjson::SUCCESS;
      if (!key.name.is_known()) {
        if (key.name.mentions_window() && !value.is_null()) {
          fields.left_out.emplace_back(text);
        } else if (is_object) {
          wrappers_.push_back({text, inner, depth + 1});
        }
        continue;
      }
      const FieldName name = key.name;
      is_payload |= key.marks_payload && (is_object || value.is_string());
      fields.of_one_response |= is_object && name.names_event();
      fields.is_record |= is_payload || fields.of_one_response || name.names_window();
      if (is_object) {
        add_members(inner, name, depth + 1, fields);
      } else if (key.field && !value.is_null()) {
        add_value(text, {*key.field, scalar_of(value)}, depth, fields);
      }
    }
    if (is_payload && !fields.report) {
      selected_.clear();
      select({}, std::span{for_sensor_}.subspan(first_for_sensor));
      fields.report = report_from(selected_.front());
    }
    for_sensor_.resize(first_for_sensor);
  }

  static void add_value(std::string_view key, FieldValue given, int depth, Fields& fields) {
    Field& field = given.field;
    if (field.role == Role::time) field.vagueness += depth * vagueness_of_depth;
    if (key == "used_percentage") field.scale = Scale::percent;
    fields.is_record |=
        field.role == Role::usage || (field.role == Role::session && given.value.is_string());
    fields.offer(std::move(given));
  }

  /// Appends an object to `selected_`, in the form that the sensor reads.
  void select(std::string_view own_key, const auto& members) {
    const auto start = selected_.size();
    selected_.push_back({.key = own_key, .kind = JsonValue::Kind::object});
    for (const auto& [key, value] : members) select_member(own_key, key, value);
    selected_[start].extent = static_cast<std::uint32_t>(selected_.size() - start);
  }

  void select_member(std::string_view outer_key, std::string_view key, dom::element value) {
    std::string_view text;
    std::optional<double> number;
    if (value.is_number()) number = value.get_double().value_unsafe();
    const bool is_text = value.get(text) == simdjson::SUCCESS;
    // Scripts that build JSON by hand write numbers as text.
    if (is_text && outer_key == "cost") number = parse_number(text);
    if (number) {
      selected_.push_back({.key = key, .number = *number, .kind = JsonValue::Kind::number});
    } else if (is_text) {
      selected_.push_back({.key = key, .text = text, .kind = JsonValue::Kind::string});
    } else if (dom::object inner; outer_key.empty() && value.get(inner) == simdjson::SUCCESS) {
      select(key, inner);
    }
  }

  /// The elements that have limits or are payloads, of each list in the object. They take from
  /// `around` what they lack.
  void add_listed(dom::object object, const Fields& around, std::vector<Fields>& records) {
    for (const auto [key, value] : object) {
      if (value.is_object()) add_listed(value.get_object().value_unsafe(), around, records);
      dom::array list;
      if (value.get(list) != simdjson::SUCCESS) continue;
      for (const dom::element element : list) {
        if (!element.is_object()) continue;
        // At this depth its own time is less vague than any around it.
        Fields fields = fields_of(element.get_object().value_unsafe(), -1);
        if (!has_limits(fields) && !fields.report) continue;
        for (const FieldValue& each : around.values) fields.offer(each);
        records.push_back(std::move(fields));
      }
    }
  }

  dom::parser parser_;
  KeyCache keys_;
  std::vector<Wrapper> wrappers_;   // Those of each object that is being read, the outermost first.
  std::vector<Member> for_sensor_;  // Likewise.
  std::vector<JsonValue> selected_;
};

JsonFields::JsonFields() : walker_{std::make_unique<Walker>()} {}
JsonFields::~JsonFields() = default;

bool JsonFields::read(std::string_view text, std::vector<Fields>& records) {
  return walker_->read(text, records) == simdjson::SUCCESS;
}

bool JsonFields::read_leniently(std::string_view text, std::vector<Fields>& records) {
  if (read(text, records)) return true;
  const auto mended = mend_lone_surrogates(utf8::replace_invalid(text));
  const auto error = walker_->read(mended, records);
  if (error == simdjson::SUCCESS) return true;
  if (error == simdjson::TAPE_ERROR) return false;
  // Releases of simdjson differ in what they call a number that is too large.
  const auto rounded = parse_json(mended);
  return rounded && read(to_text(*rounded), records);
}

}  // namespace ccsim
