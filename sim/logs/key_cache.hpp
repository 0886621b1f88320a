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

/// What a key means within an object of a certain name.
struct JsonKey {
  FieldName outer;
  FieldName name;
  std::optional<Field> field;
  bool for_sensor = false;  ///< `report_from` is to see it.
  bool marks_payload = false;
};

/// A log has the same few keys in each record, and to take one apart into words is slow.
class KeyCache {
 public:
  /// The result lives until the next call.
  const JsonKey& find(std::string_view text, const FieldName& outer) {
    const std::size_t hash = text.empty()
                                 ? 0
                                 : text.size() * 61 +
                                       std::size_t{static_cast<unsigned char>(text.front())} * 7 +
                                       static_cast<unsigned char>(text.back());
    auto& bucket = buckets_.at(hash % buckets_.size());
    for (const auto& [known, key] : bucket) {
      if (key.outer == outer && known == text) return key;
    }
    return learn(text, outer, bucket);
  }

 private:
  using Bucket = std::vector<std::pair<std::string, JsonKey>>;

  [[gnu::noinline]] const JsonKey& learn(std::string_view text, const FieldName& outer,
                                         Bucket& bucket) {
    // The windows are found by their words, and may be spelled in ways that the sensor refuses.
    const bool is_limits = text == "rate_limits";
    const FieldName name = FieldName{text}.within(outer);
    newest_ = {outer, name, name.field(),
               !is_limits && std::ranges::count(ccguard::report_keys, text) > 0,
               is_limits || text == "session_id"};
    if (bucket.size() < most_in_bucket && text.size() <= longest_key) {
      bucket.emplace_back(text, newest_);
    }
    return newest_;
  }

  static constexpr std::size_t most_in_bucket = 16;
  static constexpr std::size_t longest_key = 128;

  std::array<Bucket, 256> buckets_;
  JsonKey newest_;
};

}  // namespace ccsim
