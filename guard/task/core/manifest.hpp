#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "guard/wire/json.hpp"

namespace cctask {

using namespace std::chrono_literals;
using ccguard::Duration;
using ccguard::error_of;
using ccguard::failure;
using ccguard::Instant;
using ccguard::Json;
using ccguard::Result;

struct Entry {
  std::string item;
  std::string note;  ///< The status of a completed item, or the reason of a failed one.
  std::optional<Instant> at;
};

enum class Standing : std::uint8_t { queued, completed, failed, unknown };
enum class Finalization : std::uint8_t { not_begun, begun, done };

/// What a commit is about: "progress: a.py (ok)", "plan: port (3 items)".
struct Subject {
  std::string kind;
  std::string item;  ///< Or the task's id.
  std::string status;

  /// By the user's template, if that is not empty. Progress ends with `item_trailer`.
  [[nodiscard]] std::string message(std::string_view pattern, std::string_view task_id) const;
};

/// Its value is the item as a JSON string.
inline constexpr std::string_view item_trailer = "Cctask-Item";

/// task_manifest.json. Whatever else its author put there survives. A change of one item takes the
/// same time however many there are.
class Manifest {
 public:
  static Result<Manifest> create(std::string_view task_id, const std::vector<std::string>& items,
                                 std::string_view message = {});
  static Result<Manifest> parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  [[nodiscard]] std::string task_id() const;
  /// The template for commits' messages, if it has one.
  [[nodiscard]] std::string message() const;
  [[nodiscard]] std::size_t total() const { return places_.size(); }
  [[nodiscard]] std::size_t count(Standing standing) const;
  [[nodiscard]] std::vector<std::string> queued() const;
  [[nodiscard]] std::vector<Entry> entries(Standing standing) const;
  [[nodiscard]] Standing standing_of(const std::string& item) const;
  [[nodiscard]] Finalization finalization() const;

  // Each change gives the subject of its commit.
  Subject complete(const std::string& item, std::string_view status, Instant now);
  Subject fail(const std::string& item, std::string_view reason, Instant now);
  /// Puts items, new or not, at the end of the queue. A finalization is then due again. On an error
  /// nothing has changed.
  Result<Subject> enqueue(const std::vector<std::string>& items);
  Subject set_finalization(Finalization stage, Instant now);
  [[nodiscard]] Subject plan_subject() const;

  /// Takes back the last change, as its commit could not be made.
  void undo();

 private:
  struct Place {
    Standing standing = Standing::queued;
    std::uint64_t order = 0;
  };
  struct Row {
    std::string item;
    std::string text;  ///< As in the file, so that writing that is only copying.
  };
  struct Former {
    std::string item;
    std::optional<std::pair<Place, Row>> was;
  };

  Manifest() = default;
  void begin_change();
  /// Takes an item out of its list. Gives its entry, with only its author's own keys.
  Json take_out(const std::string& item);
  void put(Standing standing, const std::string& item, const Json& entry);
  [[nodiscard]] const std::map<std::uint64_t, Row>& list(Standing standing) const;
  std::map<std::uint64_t, Row>& list(Standing standing);

  Json frame_;  ///< The document, with its three lists empty.
  std::array<std::map<std::uint64_t, Row>, 3> lists_;
  std::unordered_map<std::string, Place> places_;
  std::uint64_t next_order_ = 0;
  std::optional<Json> former_frame_;  ///< If the last change touched it.
  std::vector<Former> formers_;
};

}  // namespace cctask
