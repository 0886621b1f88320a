#pragma once

#include <functional>

#include "guard/host/files.hpp"

namespace ccguard {

/// A file that many processes change, any of which may be killed or suspended at any point. No
/// change is lost, none waits for a suspended process, and a reader needs no lock.
///
/// A writer makes a draft with a name of its own, removes every other draft, reads the file, and
/// then moves its draft into place. Of two writers that overlap, one has thus removed the other's
/// draft before reading, so the other's move fails and it starts again. The lock only makes them
/// take turns. One whose holder gets nowhere is thrown away.
struct SharedFile {
  std::string path;
  std::string lock;

  /// From the file's bytes, its new ones, or nothing to leave it. It may be called several times,
  /// and the last call is the one that counts.
  using Change = std::function<std::optional<std::string>(std::string_view bytes)>;

  /// `after_save` runs if the file was changed, before the next writer's turn.
  Result<> update(Host& host, const Change& change, const std::function<void()>& after_save) const;

  /// Fails if no change could be saved now. It disturbs no writer.
  Result<> check_writable(Host& host) const;
};

}  // namespace ccguard
