#pragma once

#include "guard/task/core/workshop.hpp"
#include "guard/task/system/place.hpp"

namespace cctask {

/// A change that no ref holds: the files of `tree`, made from those of the commit `base`.
struct Edits {
  std::string base;
  std::string tree;

  bool operator==(const Edits&) const = default;
};

struct Rebased {
  Edits edits;  ///< The same as before, if the bases differ in the manifest alone.
  PathSet conflicts;
};

/// The user's branch, as it was checked out when this was made. Its methods throw `Trouble`.
class Branch {
 public:
  explicit Branch(const Place& place);

  [[nodiscard]] const std::string& ref() const { return ref_; }
  [[nodiscard]] std::string tip() const;

  /// Whether a merge, a rebase or the like is under way.
  [[nodiscard]] bool is_busy() const;

  /// The paths that differ between two trees or commits, but for the manifest.
  [[nodiscard]] PathSet paths_between(const std::string& one, const std::string& other) const;
  [[nodiscard]] Rebased rebase(const Edits& edits, const std::string& onto) const;

  /// The files of `tree`, with that blob as the manifest.
  [[nodiscard]] std::string with_manifest(const std::string& tree, const std::string& blob) const {
    return with_file(tree, place_.tracked_manifest(), blob);
  }

  struct Commit {
    std::string manifest;  ///< Its text.
    std::string message;
    std::optional<Edits> edits;
    bool may_rebase = true;  ///< Not if they have been verified.
  };
  /// As `Workshop::land`.
  Move land(const Commit& commit);

 private:
  struct Look {
    std::string tip;
    std::string manifest_id;
    bool is_busy = false;
  };
  [[nodiscard]] Look look() const;
  [[nodiscard]] std::string with_file(const std::string& tree, std::string_view path,
                                      const std::string& blob) const;
  [[nodiscard]] std::string make_commit(const std::string& tree, const std::string& parent,
                                        const std::string& message) const;
  void spare_edited_manifest() const;

  const Place& place_;
  const Git& git_ = place_.git;
  std::string ref_;
  bool signs_ = false;
  std::string manifest_id_;
  std::optional<std::string> manifest_on_disk_;
};

/// Call it after each item's commit. Every commit holds a whole manifest until it is packed.
void pack_now_and_then(const Git& git, const Manifest& manifest);

}  // namespace cctask
