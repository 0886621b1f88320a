#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "guard/core/window.hpp"

// What a column or a member holds, by the words of its name.
namespace ccsim {

enum class Scale : std::uint8_t { percent, fraction, presumably_percent };

enum class Role : std::uint8_t {
  time,
  date,
  session,
  account,
  usage,
  reset,
  status,
  window_name,  ///< Says which window the fields with none are of.
};

struct Field {
  Role role = Role::time;
  std::optional<ccguard::Window> window;
  int vagueness = 0;  ///< Of two with one role and window, the less vague counts.
  Scale scale = Scale::presumably_percent;
  bool in_utc = false;

  [[nodiscard]] bool rivals(const Field& other) const {
    return role == other.role && window == other.window;
  }
};

/// Case, spacing and the order of words do not matter: "five_hour_pct", "Used % (5h)".
class FieldName {
 public:
  FieldName() = default;
  explicit FieldName(std::string_view text);

  /// Whether each of its words is known. If not, it says nothing.
  [[nodiscard]] bool is_known() const { return meanings_ != 0; }
  /// Even among unknown words.
  [[nodiscard]] bool mentions_window() const { return mentions_window_; }
  [[nodiscard]] bool names_window() const;
  [[nodiscard]] bool names_event() const;

  /// As the name of a member within `outer`: "pct" within "five_hour".
  [[nodiscard]] FieldName within(FieldName outer) const;
  [[nodiscard]] std::optional<Field> field() const;

  bool operator==(const FieldName&) const = default;

 private:
  std::uint32_t meanings_ = 0;
  std::uint32_t inherited_ = 0;
  bool mentions_window_ = false;
};

}  // namespace ccsim
