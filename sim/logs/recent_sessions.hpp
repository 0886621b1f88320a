#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "guard/wire/state_format.hpp"

namespace ccsim {

/// A value for each session, for as many of the latest as the guard's own state keeps.
template <class T>
class RecentSessions {
 public:
  /// A session that is new, or was forgotten, starts as `T{}`.
  T& operator[](std::string_view id) {
    auto found = std::ranges::find(entries_, id, &Entry::id);
    if (found == entries_.end()) {
      if (entries_.size() == ccguard::max_sessions) entries_.pop_back();
      found = entries_.insert(entries_.end(), Entry{std::string{id}});
    }
    std::rotate(entries_.begin(), found, found + 1);
    return entries_.front().value;
  }

 private:
  struct Entry {
    std::string id;
    T value{};
  };

  std::vector<Entry> entries_;  // The latest first.
};

}  // namespace ccsim
