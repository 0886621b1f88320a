#include "guard/host/shared_file.hpp"

namespace ccguard {
namespace {

/// A writer needs under a millisecond, unless it waits for a processor.
constexpr Duration turn_patience = 250ms;
constexpr int max_rounds = 120;

/// A draft that is removed at the end of its scope. After a swap, that removes the old file.
class Draft {
 public:
  Draft(Host& host, const std::string& original)
      : host_{host},
        prefix_{original + ".draft-"},
        path_{prefix_ + host.unique_name()},
        file_{File::create(host, path_, OpenMode::overwrite)} {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { (void)host_.remove(path_); }

  Syscall<> remove_others() const {
    if (!file_) return error_of(file_);
    const auto name_start = path_.rfind('/') + 1;
    const auto own_name = std::string_view{path_}.substr(name_start);
    const auto name_prefix = std::string_view{prefix_}.substr(name_start);
    const auto names = host_.list_directory(path_.substr(0, name_start - 1));
    if (!names) return error_of(names);
    for (const auto& name : *names) {
      if (name == own_name || !name.starts_with(name_prefix)) continue;
      const auto other = path_.substr(0, name_start) + name;
      const auto removed = host_.remove(other);
      if (!removed && !is_missing(removed.error())) return removed;
    }
    return {};
  }

  Syscall<> write(std::string_view bytes) {
    if (!file_) return error_of(file_);
    return write_all(host_, file_->fd(), bytes).and_then([&] { return file_->close(); });
  }

  /// False if another writer has removed it.
  Syscall<bool> become(const std::string& path, std::string_view bytes) {
    if (const auto written = write(bytes); !written) return error_of(written);
    // A rename over a file makes ext4 start writing to disk, which takes as long as all the rest of
    // a hook. A swap does not, and so a power cut may leave the file empty.
    if (host_.exchange(path_, path)) return true;
    const auto moved = host_.rename(path_, path);
    if (!moved && !is_missing(moved.error())) return error_of(moved);
    return moved.has_value();
  }

 private:
  Host& host_;
  std::string prefix_;
  std::string path_;
  Syscall<File> file_;
};

/// The bytes last seen in the file, and what the change makes of them.
struct Revision {
  std::optional<std::string> old_bytes;
  std::optional<std::string> new_bytes;

  /// True if the file is not as it was at the last look.
  Result<bool> look(Host& host, const std::string& path, const SharedFile::Change& change) {
    return read_file(host, path).map([&](std::optional<std::string> found) {
      if (!found) found.emplace();
      if (found == old_bytes) return false;
      old_bytes = std::move(found);
      new_bytes = change(*old_bytes);
      return true;
    });
  }
};

}  // namespace

Result<> SharedFile::check_writable(Host& host) const {
  return Draft{host, path}.write("\n").map_error(cannot("write", path));
}

Result<> SharedFile::update(Host& host, const Change& change,
                            const std::function<void()>& after_save) const {
  const auto explain = cannot("write", path);
  Revision revision;
  if (const auto seen = revision.look(host, path, change); !seen) return error_of(seen);

  for (int round = 0; revision.new_bytes && round < max_rounds; ++round) {
    const auto turn = try_lock_file(host, lock, turn_patience);
    if (!turn) return error_of(turn);
    if (!*turn) {
      const auto others_get_on = revision.look(host, path, change);
      if (!others_get_on) return error_of(others_get_on);
      if (!*others_get_on) (void)host.remove(lock);
      continue;
    }
    Draft draft{host, path};
    if (const auto alone = draft.remove_others(); !alone) return alone.map_error(explain);
    if (const auto seen = revision.look(host, path, change); !seen) return error_of(seen);
    if (!revision.new_bytes) break;
    const auto saved = draft.become(path, *revision.new_bytes).map_error(explain);
    if (!saved) return error_of(saved);
    if (!*saved) continue;
    after_save();
    return {};
  }
  if (revision.new_bytes) return failure("cannot write {}: other processes keep it busy", path);
  return {};
}

}  // namespace ccguard
