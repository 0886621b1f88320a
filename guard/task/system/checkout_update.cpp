#include "guard/task/system/checkout_update.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <sstream>

#include "guard/host/descriptor.hpp"
#include "guard/host/files.hpp"
#include "guard/task/system/file_moves.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

/// In the index's lock, which tells ours from that of the user's git.
constexpr std::string_view our_lock_text = "cctask\n";
constexpr Duration index_patience = 1s;
constexpr Duration landing_patience = 60s;

class Landing {
 public:
  /// Holds the lock of landings until its end, as does each git that it starts.
  explicit Landing(Place place) : place_{std::move(place)} {
    turn_ = ccguard::Descriptor{
        open(place_.private_file("landing-lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    if (!turn_.is_open()) {
      throw fs::filesystem_error{"open", folder_, {errno, std::generic_category()}};
    }
    if (!process::eventually([&] { return flock(turn_.fd(), LOCK_EX | LOCK_NB) == 0; },
                             landing_patience)) {
      throw Trouble{"a git command of an earlier run is still at work here; try again in a moment"};
    }
    place_.git.lock_to_hand_down = turn_.fd();
  }
  Landing(const Landing&) = delete;
  Landing& operator=(const Landing&) = delete;

  ~Landing() {
    std::error_code ignored;
    // With the index behind the branch, the user's next commit would take the item back.
    if (has_index_ && !is_there(intent_)) fs::remove(index_lock_, ignored);
    fs::remove_all(folder_, ignored);
  }

  Move advance(const Advance& advance) {
    if (!lock_index()) return {Move::Kind::busy};
    if (must(git_.checked_out()) != advance.ref) {
      return is_in_use_elsewhere(advance.ref) ? Move{Move::Kind::busy} : move_ref(advance);
    }
    const auto from = must(git_.tree_or_empty(advance.from));
    const auto changes = must(git_.differences(from, advance.to));
    auto others = changes;
    others.erase(place_.tracked_manifest());
    PathSet obstacles = files_in_the_way(others);
    if (!others.empty()) obstacles.merge(entries_in_the_way(from, others));
    if (!obstacles.empty()) {
      return has_moved(advance) ? Move{Move::Kind::unverified}
                                : Move{Move::Kind::blocked, std::move(obstacles)};
    }

    write_aside(changes);
    must(replace_file(place_.host, intent_,
                      fmt::format("{} {} {}\n", advance.ref, advance.to, advance.from)));
    Move move = move_ref(advance);
    if (move.kind == Move::Kind::done) put_in_place(changes);
    fs::remove(intent_);
    return move;
  }

  void finish() {
    const auto intent = must(read_file(place_.host, intent_));
    Advance advance;
    std::istringstream{intent.value_or("")} >> advance.ref >> advance.to >> advance.from;
    has_index_ = holds_text(index_lock_, our_lock_text);
    // Nobody has been able to commit since, so these are of a git of ours that was killed.
    for (const auto& lock : {fmt::format("{}/{}.lock", git_.common_folder, advance.ref),
                             git_.git_folder + "/HEAD.lock"}) {
      const bool is_ours = holds_text(lock, "") || holds_text(lock, advance.to) ||
                           holds_text(lock, advance.to + '\n');
      if (has_index_ && intent && is_ours) fs::remove(lock);
    }
    if (!intent) return;
    catch_up(advance.ref, advance.from, advance.to);
    fs::remove(intent_);
  }

  /// Of the paths that differ between `from` and `to`, brings those up to date that are as `from`
  /// had them. Each other one is up to date already, or the user has changed it.
  void catch_up(const std::string& ref, const std::string& from_commit, const std::string& to) {
    const auto tip = must(git_.resolve(ref));
    if (tip == from_commit || must(git_.checked_out()) != ref) return;
    if (!has_index_ && !lock_index()) {
      throw Trouble{fmt::format("{} is in the way; if no git is running, remove it", index_lock_)};
    }
    const auto from = must(git_.tree_or_empty(from_commit));
    const auto meant = must(git_.differences(from, to));
    auto changes = must(git_.differences(from, tip));
    const auto staged = entries_in_the_way(from, changes);
    std::erase_if(changes, [&](const auto& change) {
      return !meant.contains(change.first) || staged.contains(change.first);
    });
    PathSet left_alone = files_in_the_way(changes);
    write_aside(changes);
    if (const auto& manifest = place_.tracked_manifest(); left_alone.erase(manifest) > 0) {
      const auto bytes = must(place_.manifest_bytes());
      if (bytes && !holds_text(files_ / manifest, *bytes)) {
        must(place_.keep_aside(*bytes, "The manifest was edited after a run was cut off. That"));
      }
    }
    std::erase_if(changes, [&](const auto& change) { return left_alone.contains(change.first); });
    put_in_place(changes);
  }

 private:
  [[nodiscard]] bool holds_text(const std::string& path, std::string_view text) const {
    return read_file(place_.host, path, text.size() + 1).value_or(std::nullopt) == text;
  }

  bool lock_index() {
    const auto mark = place_.private_file("index-lock");
    if (!is_there(mark)) must(replace_file(place_.host, mark, our_lock_text));
    const auto try_lock = [&] {
      const auto linked = caught([&] { link_or_copy(mark, index_lock_); });
      if (!linked && access(git_.git_folder.c_str(), W_OK) != 0) throw Trouble{linked.error()};
      return linked || holds_text(index_lock_, our_lock_text);
    };
    return has_index_ = process::eventually(try_lock, index_patience);
  }

  [[nodiscard]] bool is_in_use_elsewhere(const std::string& ref) const {
    if (ref == "HEAD") {
      throw Trouble{"the run began on a detached HEAD, and a branch has been checked out since"};
    }
    return path_set(must(git_.run({"worktree", "list", "--porcelain", "-z"})))
        .contains("branch " + ref);
  }

  [[nodiscard]] bool has_moved(const Advance& advance) const {
    return must(git_.resolve(advance.ref)) != advance.from;
  }

  Move move_ref(const Advance& advance) {
    const auto moved =
        git_.call({"update-ref", "-m", "cctask", advance.ref, advance.to, advance.from},
                  {.settings = {"core.filesRefLockTimeout=1000"}});
    if (moved) return {};
    const auto tip = must(git_.resolve(advance.ref));
    if (tip != advance.from) return {tip == advance.to ? Move::Kind::done : Move::Kind::unverified};
    throw Trouble{moved.error()};
  }

  /// Those that are staged otherwise than `from` has them, or that a staged path leaves no room
  /// for.
  [[nodiscard]] PathSet entries_in_the_way(const std::string& from,
                                           const Differences& changes) const {
    const auto staged = path_set(must(git_.run(
        {"diff-index", "--cached", "--name-only", "-z", "--ignore-submodules=none", from, "--"})));
    PathSet found;
    for (const auto& [path, change] : changes) {
      const auto inner = staged.lower_bound(path + '/');
      if (is_within_any(path, staged) || (inner != staged.end() && is_within(*inner, path))) {
        found.insert(path);
      }
    }
    return found;
  }

  /// By content, with an index of its own: the user's may have been told to assume a file
  /// unchanged.
  [[nodiscard]] PathSet files_in_the_way(Differences changes) const {
    PathSet found;
    for (const auto& [path, change] : changes) {
      if (!change.before.is_file() && change.after.is_file() && !has_room(path, changes)) {
        found.insert(path);
      }
    }
    std::erase_if(changes, [](const auto& change) { return !change.second.before.is_file(); });
    if (changes.empty()) return found;
    const auto before = (folder_ / "before").string();
    remove_whole(folder_);
    fs::create_directories(folder_);
    must(git_.set_entries(changes, &Difference::before, before));
    found.merge(path_set(must(git_.run({"ls-files", "--modified", "-z"}, {.index = before}))));
    return found;
  }

  /// For a new file, once those that `changes` removes are gone.
  [[nodiscard]] bool has_room(const fs::path& path, const Differences& changes) const {
    const auto stays = [&](const fs::path& each) {
      const auto type = type_of(top_ / each);
      const auto change = changes.find(each.string());
      return type != fs::file_type::not_found && type != fs::file_type::directory &&
             (change == changes.end() || !change->second.before.is_file());
    };
    for (fs::path each = path; !each.empty(); each = each.parent_path()) {
      if (stays(each)) return false;
    }
    if (type_of(top_ / path) != fs::file_type::directory) return true;
    return std::ranges::none_of(
        fs::recursive_directory_iterator{top_ / path},
        [&](const auto& inner) { return stays(inner.path().lexically_relative(top_)); });
  }

  void write_aside(const Differences& changes) const {
    remove_whole(folder_);
    fs::create_directories(files_);
    if (is_there(git_.index_file())) link_or_copy(git_.index_file(), new_index_);
    must(git_.set_entries(changes, &Difference::after, new_index_));
    must(git_.call(
        {"checkout-index", "--force", "--prefix=" + files_.string() + '/', "-z", "--stdin"},
        {nul_separated(new_files(changes)), new_index_}));
  }

  void put_in_place(const Differences& changes) const {
    for (const auto& [path, change] : changes) {
      if (!change.before.is_file() || change.after.is_file()) continue;
      if (type_of(top_ / path) == fs::file_type::directory) continue;
      fs::remove(top_ / path);
      prune_empty_folders((top_ / path).parent_path(), top_);
    }
    const PathSet files = new_files(changes);
    for (const auto& path : files) {
      if (type_of(top_ / path) == fs::file_type::directory) fs::remove_all(top_ / path);
      move_into_place(files_ / path, top_ / path);
    }
    // Else git's plumbing would take them for changed. Its other commands would look for
    // themselves.
    (void)git_.run_on({"add", "--refresh"}, files, {.index = new_index_});
    if (is_there(new_index_)) fs::rename(new_index_, git_.index_file());
  }

  static PathSet new_files(const Differences& changes) {
    PathSet paths;
    for (const auto& [path, change] : changes) {
      if (change.after.is_file()) paths.insert(path);
    }
    return paths;
  }

  Place place_;
  const Git& git_ = place_.git;
  fs::path top_ = git_.top;
  fs::path folder_ = place_.private_file("landing");
  fs::path files_ = folder_ / "files";
  std::string new_index_ = folder_ / "index";
  std::string intent_ = place_.private_file("landing-intent");
  std::string index_lock_ = git_.index_file() + ".lock";
  ccguard::Descriptor turn_;
  bool has_index_ = false;
};

}  // namespace

Result<Move> advance_branch(const Place& place, const Advance& advance) {
  const Git& git = place.git;
  const auto child =
      process::Process::start({.argv = {process::own_program(), std::string{landing_command},
                                        git.top, git.git_folder, git.common_folder, git.prefix,
                                        place.manifest_name, advance.ref, advance.from, advance.to},
                               .environment = git.environment,
                               .directory = git.top,
                               .own_session = true});
  if (!child) return error_of(child);
  while (!(*child)->exits_within(1s)) {
  }
  const process::Outcome& outcome = (*child)->outcome();
  if (outcome.exit_code == 0 && !outcome.out.empty()) {
    return Move{static_cast<Move::Kind>(outcome.out.front() - '0'),
                path_set(outcome.out.substr(1))};
  }
  if (finish_landing(place) && git.resolve(advance.ref) == advance.to) return Move{};
  return failure("a commit could not land: {}",
                 outcome.err.empty() ? "the process was killed" : ccguard::trimmed(outcome.err));
}

int land_in_checkout(ccguard::Host& host, const std::vector<std::string>& arguments) {
  const auto move = caught([&] {
    const Git git{.top = arguments.at(0),
                  .git_folder = arguments.at(1),
                  .common_folder = arguments.at(2),
                  .prefix = arguments.at(3)};
    return Landing{{host, git, arguments.at(4)}}.advance(
        {arguments.at(5), arguments.at(6), arguments.at(7)});
  });
  if (!move) {
    (void)write_all(host, ccguard::standard_error, move.error());
    return 1;
  }
  (void)write_all(host, ccguard::standard_output,
                  fmt::format("{}{}", static_cast<int>(move->kind), nul_separated(move->paths)));
  return 0;
}

Result<> finish_landing(const Place& place) {
  return caught([&] { Landing{place}.finish(); });
}

Result<> catch_up(const Place& place, const std::string& ref, const std::string& from) {
  return caught([&] { Landing{place}.catch_up(ref, from, ref); });
}

}  // namespace cctask
