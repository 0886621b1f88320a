#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "guard/core/merge.hpp"
#include "guard/wire/json.hpp"
#include "sim/logs/field_name.hpp"

namespace ccsim {

struct FieldValue {
  Field field;
  ccguard::Json value;  ///< Never null.
};

/// What one record says, be it JSON or a row of a table.
struct Fields {
  std::vector<FieldValue> values;         ///< No two are rivals.
  std::optional<ccguard::Report> report;  ///< What the sensor reads in a payload, but for limits.
  std::vector<std::string> left_out;      ///< Names that the user should hear of.
  bool is_record = false;                 ///< It names a session or limits, if only as null.
  bool of_one_response = false;

  [[nodiscard]] const FieldValue* find(Role role,
                                       std::optional<ccguard::Window> window = {}) const {
    const auto found = std::ranges::find_if(
        values, [&](const FieldValue& each) { return each.field.rivals({role, window}); });
    return found == values.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool has(Role role) const {
    return std::ranges::any_of(values,
                               [&](const FieldValue& each) { return each.field.role == role; });
  }

  /// Of rivals that are equally vague, the first stays.
  void offer(FieldValue offered) {
    for (FieldValue& each : values) {
      if (!each.field.rivals(offered.field)) continue;
      if (offered.field.vagueness < each.field.vagueness) each = std::move(offered);
      return;
    }
    constexpr std::size_t usual_count = 8;
    values.reserve(usual_count);
    values.push_back(std::move(offered));
  }
};

/// What a log holds at one place.
struct LogEntry {
  std::size_t line = 0;
  ccguard::Result<Fields> fields;  ///< Or why it is skipped.
};

}  // namespace ccsim
