#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "guard/wire/report_format.hpp"
#include "sim/logs/field_name.hpp"

namespace ccsim {

struct JsonKey {
  FieldName name;
  bool for_sensor = false;  ///< `report_from` is to see it.
  bool marks_payload = false;
};

/// A log has the same few keys in each record, and to take one apart into words is slow.
class KeyCache {
 public:
  JsonKey operator[](std::string_view text) {
    if (text.empty()) return {};
    const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(text[index]); };
    const std::size_t hash = text.size() * 61 + byte(0) * 7U + byte(text.size() - 1);
    auto& bucket = buckets_.at(hash % buckets_.size());
    for (const auto& [known, key] : bucket) {
      if (known == text) return key;
    }
    // The windows are found by their words, and may be spelled in ways that the sensor refuses.
    const bool is_limits = text == "rate_limits";
    const JsonKey key{FieldName{text},
                      !is_limits && std::ranges::count(ccguard::report_keys, text) > 0,
                      is_limits || text == "session_id"};
    if (bucket.size() < most_in_bucket && text.size() <= longest_key) {
      bucket.emplace_back(text, key);
    }
    return key;
  }

 private:
  static constexpr std::size_t most_in_bucket = 8;
  static constexpr std::size_t longest_key = 128;

  std::array<std::vector<std::pair<std::string, JsonKey>>, 256> buckets_;
};

}  // namespace ccsim
