#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sim/engine/trace.hpp"

// A repository, as far as the runner can tell one from another.
namespace ccsim::batch {

/// Each item has a file of its own. Some change one of these too.
inline constexpr std::size_t shared_files = 2;

/// What an item's work touches.
struct Reach {
  std::optional<std::size_t> shared_file;
  /// Work in one of two camps fails --verify beside work of the other that it has not seen.
  std::optional<std::size_t> camp;
};

struct Edit {
  int id = 0;
  Reach reach;
  int replaces = 0;  ///< The last edit of its shared file that it has seen.
  int rivals_seen = 0;
  bool is_broken = false;
};

/// The files of a commit: a set of edits.
struct Tree {
  std::uint64_t identity = 0;  ///< The same for the same edits, in any order.
  std::array<int, shared_files> last_edits{};
  std::array<int, 2> camps{};
  bool is_broken = false;  ///< It fails --verify.

  /// An edit that is made on these files.
  [[nodiscard]] Edit edit(int id, Reach reach) const {
    return {id, reach, reach.shared_file ? last_edits.at(*reach.shared_file) : 0,
            reach.camp ? camps.at(1 - *reach.camp) : 0};
  }

  [[nodiscard]] bool conflicts_with(const Edit& other) const {
    return edit(other.id, other.reach).replaces != other.replaces;
  }

  [[nodiscard]] Tree with(const Edit& other) const {
    Tree tree = *this;
    Hash hash;
    hash.add(other.id);
    hash.add(other.id);
    tree.identity += hash.value();
    tree.is_broken |= other.is_broken || edit(0, other.reach).rivals_seen > other.rivals_seen;
    if (other.reach.shared_file) tree.last_edits.at(*other.reach.shared_file) = other.id;
    if (other.reach.camp) ++tree.camps.at(*other.reach.camp);
    return tree;
  }
};

}  // namespace ccsim::batch
