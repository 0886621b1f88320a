#include "guard/task/core/records.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "guard/wire/text.hpp"

namespace cctask {

Result<> insist(const Result<Move>& move) {
  if (!move) return error_of(move);
  switch (move->kind) {
    case Move::Kind::done:
      return {};
    case Move::Kind::conflict:
      return failure("later commits have changed the same lines of {}", some_of(move->paths));
    case Move::Kind::blocked:
      return failure("you have uncommitted changes in {}", some_of(move->paths));
    default:
      return failure("{}; finish or abort it", user_is_busy);
  }
}

Result<Move> commit_change(const Lander& land, Manifest& manifest, const Subject& subject,
                           std::optional<DeskId> edits_of, bool reverts) {
  auto move = land({manifest, subject, edits_of, reverts});
  if (!move || move->kind != Move::Kind::done) manifest.undo();
  return move;
}

Result<std::string> carry_out(const Request& request, const Lander& land, Manifest& manifest,
                              std::vector<std::string>& queued) {
  const bool adds = request.kind == Request::Kind::add;
  std::vector<std::string> items;
  std::set<std::string_view> seen;
  for (const auto& item : request.items) {
    const Standing standing = manifest.standing_of(item);
    if (!adds && standing == Standing::unknown) {
      return failure("\"{}\" is not an item of this task; `cctask add` adds one", item);
    }
    const bool is_due = adds ? standing == Standing::unknown : standing != Standing::queued;
    if (is_due && seen.insert(item).second) items.push_back(item);
  }
  const auto enqueue = [&](const std::vector<std::string>& some, bool reverts) {
    return manifest.enqueue(some)
        .and_then([&](const Subject& plan) {
          const Subject subject = reverts ? Subject{"revert", some.front()} : plan;
          return insist(commit_change(land, manifest, subject, {}, reverts));
        })
        .map([&] { queued.insert(queued.end(), some.begin(), some.end()); });
  };

  if (request.kind == Request::Kind::revert) {
    for (const auto& item : items) {
      const bool has_commit = manifest.standing_of(item) == Standing::completed;
      if (const auto done = enqueue({item}, has_commit); !done) {
        return failure("{} cannot be taken back: {}", item, done.error());
      }
    }
  } else if (const auto done = items.empty() ? Result<>{} : enqueue(items, false); !done) {
    return error_of(done);
  }
  const auto others = request.items.size() - items.size();
  return fmt::format(
      "Queued {} {}{}; the queue has {}.", items.size(), items.size() == 1 ? "item" : "items",
      others > 0
          ? fmt::format(", and left {} that {} already", others, adds ? "the task had" : "it had")
          : "",
      manifest.count(Standing::queued));
}

std::string some_of(const PathSet& paths) {
  constexpr std::size_t most = 5;
  std::vector<std::string> names;
  for (auto path = paths.begin(); path != paths.end() && names.size() < most; ++path) {
    names.push_back(ccguard::printable(*path));
  }
  return fmt::format("{}{}", fmt::join(names, ", "),
                     paths.size() > most ? fmt::format(" and {} more", paths.size() - most) : "");
}

}  // namespace cctask
