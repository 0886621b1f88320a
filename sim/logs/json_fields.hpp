#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "sim/logs/fields.hpp"

namespace ccsim {

/// Finds a record's fields in a JSON object, at any depth, by the words of their keys.
class JsonFields {
 public:
  JsonFields();
  ~JsonFields();

  /// Gives `records` the object's one, or else those of the lists in it, or else one with no
  /// fields. False, with `records` as they were, if the text is not one valid object.
  bool read(std::string_view text, std::vector<Fields>& records);

  /// The same, though the text may have bytes that are not UTF-8, halves of surrogate pairs, and
  /// whole numbers past 64 bits.
  bool read_leniently(std::string_view text, std::vector<Fields>& records);

 private:
  class Walker;

  std::unique_ptr<Walker> walker_;
};

}  // namespace ccsim
