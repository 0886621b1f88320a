// `cctask done` and `cctask fail`, for work that is done in the checkout.
#include "guard/task/core/records.hpp"

#include "guard/task/cli/commands.hpp"
#include "guard/task/system/hand_work.hpp"
#include "guard/task/system/trouble.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;

Subject commit_as_done(HandWork& work, Manifest& manifest, const Arguments& arguments,
                       Instant now) {
  if (!work.withheld().empty()) {
    throw Trouble{fmt::format(
        "{} had uncommitted changes of yours before the work began, so it is not recorded; commit "
        "it yourself, and run this again",
        arguments.item)};
  }
  Subject subject = manifest.complete(arguments.item, arguments.note, now);
  work.commit(manifest, subject);
  return subject;
}

Subject commit_as_failed(Ledger& ledger, HandWork& work, Manifest& manifest,
                         const Arguments& arguments) {
  const Place& place = ledger.place();
  if (const auto branch = work.freeze(arguments.item, arguments.note)) {
    print(place, fmt::format("Its edits are on the branch {}.\n", *branch));
  }
  Subject subject = manifest.fail(arguments.item, arguments.note, place.host.now());
  must(insist(ledger.land({manifest, subject}, manifest.message())));
  pack_now_and_then(place.git, manifest);
  return subject;
}

Result<int> record_by_hand(const Place& place, const Arguments& arguments, Standing goal) {
  return caught([&] {
    const auto ledger = must(Ledger::open(place, true));
    Manifest manifest = must(ledger->recover());
    const Standing standing = manifest.standing_of(arguments.item);
    if (standing == Standing::unknown) {
      return wrong_use(
          place, fmt::format("\"{}\" is not an item of {}", arguments.item, place.manifest_name));
    }
    if (standing == goal) {
      print(place, fmt::format("{} is recorded so already.\n", printable(arguments.item)));
      return exit_good;
    }
    if (standing == Standing::completed) {
      throw Trouble{
          fmt::format("{} is completed, and stays so until `cctask redo`", arguments.item)};
    }

    HandWork work{*ledger, manifest.task_id(), arguments.item};
    const Subject subject = goal == Standing::completed
                                ? commit_as_done(work, manifest, arguments, place.host.now())
                                : commit_as_failed(*ledger, work, manifest, arguments);
    print(place, fmt::format("progress: {} ({}); {} queued\n", printable(subject.item),
                             printable(subject.status), manifest.count(Standing::queued)));
    if (!work.left().empty()) {
      say(place.host, fmt::format("Left as they are, being yours, or new and not staged: {}",
                                  some_of(work.left())));
    }
    return exit_good;
  });
}

}  // namespace

Result<int> record_done(const Place& place, const Arguments& arguments) {
  return record_by_hand(place, arguments, Standing::completed);
}

Result<int> record_failure(const Place& place, const Arguments& arguments) {
  return record_by_hand(place, arguments, Standing::failed);
}

}  // namespace cctask
