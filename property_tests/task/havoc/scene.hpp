#pragma once

#include <map>
#include <random>
#include <set>

#include "property_tests/task/batch.hpp"
#include "property_tests/task/havoc/machine.hpp"

namespace cctask::proof {

/// A random project on a small disk: the user's uncommitted work, a hook, and workers that
/// misbehave. It knows what must hold of them after any run.
class Scene : public Observed {
 public:
  explicit Scene(unsigned seed);

 protected:
  /// From 0 to `bound` - 1.
  std::size_t draw(std::size_t bound) { return random_() % bound; }
  template <class Choices>
  auto one_of(const Choices& choices) {
    return choices[draw(choices.size())];
  }

  /// The user edits a file, which may be an item's, and adds a new one.
  void work_as_the_user();

  /// Whether each item is ok, waiting or failed.
  [[nodiscard]] bool has_ended() const;

  void expect_users_work_untouched() const;
  void expect_honest_outcomes() const;
  /// Only the user's own work may keep an item from landing.
  void expect_the_rest_landed() const;
  void expect_nothing_left() const;

  SmallDisk disk{home() / "disk"};
  std::string story;  ///< All that has happened, for a failure's message.

 private:
  struct Own {
    std::string in_checkout;
    std::optional<std::string> in_index;  ///< Nothing where a landing may be under way.
  };

  void make_dirty_file(const std::string& path);
  void make_worker(const std::string& item);
  void make_hook();
  std::string next_marker();
  void act(const std::string& script);
  [[nodiscard]] Own look_at(const std::string& path) const;

  std::mt19937 random_;
  int markers_ = 0;
  std::map<std::string, Own> own_;
  Words dirty_paths_;
  Words items_;
  std::map<std::string, std::set<std::string>> files_of_item_;
};

}  // namespace cctask::proof
