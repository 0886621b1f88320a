#pragma once

#include <cstdint>
#include <string>
#include <string_view>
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

enum class Standing : std::uint8_t { unknown, queued, completed, failed };
enum class Finalization : std::uint8_t { not_begun, begun, done };

/// task_manifest.json. It is kept as the document that it was read from, so that whatever else its
/// author put there survives.
class Manifest {
 public:
  static Result<Manifest> create(std::string_view task_id, const std::vector<std::string>& items);
  static Result<Manifest> parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  [[nodiscard]] std::string task_id() const;
  [[nodiscard]] std::size_t total() const { return document_["total_items"]; }
  [[nodiscard]] std::size_t count(Standing standing) const;
  [[nodiscard]] std::vector<std::string> queued() const;
  [[nodiscard]] std::vector<Entry> entries(Standing standing) const;
  [[nodiscard]] Standing standing_of(std::string_view item) const;
  [[nodiscard]] Finalization finalization() const;

  // Each change gives the subject of its commit.
  std::string complete(const std::string& item, std::string_view status, Instant now);
  std::string fail(const std::string& item, std::string_view reason, Instant now);
  std::string requeue_failed();
  std::string set_finalization(Finalization stage, Instant now);
  [[nodiscard]] std::string plan_subject() const;

  /// The subjects of the progress that is here and not in `older`.
  [[nodiscard]] std::vector<std::string> progress_since(const Manifest& older) const;

 private:
  explicit Manifest(Json document) : document_(std::move(document)) {}
  /// Removes an item from the queue or the failures. Gives its entry, with its author's own keys.
  Json take_out(const std::string& item);

  Json document_;
};

}  // namespace cctask
