#pragma once

#include <map>
#include <string>
#include <string_view>

#include "guard/wire/state_format.hpp"

namespace ccsim {

/// A value for each session, for as many of the latest as the guard's own state keeps.
template <class T>
class RecentSessions {
 public:
  /// A session that is new, or was forgotten, starts as `T{}`.
  T& operator[](std::string_view id) {
    auto found = entries_.find(id);
    if (found == entries_.end()) {
      if (entries_.size() == ccguard::max_sessions) {
        entries_.erase(ids_by_turn_.extract(ids_by_turn_.begin()).mapped());
      }
      found = entries_.emplace(id, Entry{++turn_}).first;
      ids_by_turn_.emplace_hint(ids_by_turn_.end(), turn_, id);
    } else if (found->second.turn != turn_) {
      auto node = ids_by_turn_.extract(found->second.turn);
      node.key() = found->second.turn = ++turn_;
      ids_by_turn_.insert(ids_by_turn_.end(), std::move(node));
    }
    return found->second.value;
  }

 private:
  struct Entry {
    std::size_t turn = 0;  ///< In which it was last seen.
    T value{};
  };

  std::map<std::string, Entry, std::less<>> entries_;
  std::map<std::size_t, std::string> ids_by_turn_;
  std::size_t turn_ = 0;
};

}  // namespace ccsim
