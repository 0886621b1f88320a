// The commands that say what is to be done: `init`, `add` and `redo`.
#include "guard/task/cli/commands.hpp"
#include "guard/task/cli/item_list.hpp"
#include "guard/task/core/records.hpp"
#include "guard/task/system/inbox.hpp"
#include "guard/task/system/ledger.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;

constexpr std::string_view teaching_prompt =
    R"(You are working through the task {id}. Its items are listed in {manifest}.

1. Read the manifest, and take the first item under "queued". Never redo a completed one.
2. Work on that item alone.
3. When it is finished, `git add` the new files that belong to it, and run: cctask done{option} -- ITEM
   That records it, and commits your changes with the manifest. Do not commit, or edit the manifest,
   yourself.
4. If you cannot finish it, run: cctask fail{option} -- ITEM "the reason"
   That moves your changes to a freeze branch. Do not try the item again.
5. Go on with the next item, until none is queued. After any stop, begin again at step 1; changes that
   you find uncommitted may be your own, for the first queued item.
)";

bool is_same_task(const Manifest& old, const Manifest& planned) {
  const auto items = old.queued();
  std::set<std::string> all{items.begin(), items.end()};
  for (const Standing standing : {Standing::completed, Standing::failed}) {
    for (const Entry& entry : old.entries(standing)) all.insert(entry.item);
  }
  const auto wanted = planned.queued();
  return old.task_id() == planned.task_id() &&
         all == std::set<std::string>{wanted.begin(), wanted.end()};
}

Result<> start_or_keep(Ledger& ledger, const Manifest& planned) {
  const Place& place = ledger.place();
  const auto bytes = place.manifest_bytes();
  if (!bytes) return error_of(bytes);
  if (!*bytes && !place.committed_manifest()) {
    return ledger.create(planned).map([&] {
      say(place.host,
          fmt::format("{} has {} items. Give a model the prompt below, or use `cctask run`.",
                      place.manifest_name, planned.total()));
    });
  }
  return ledger.recover().and_then([&](const Manifest& old) -> Result<> {
    if (is_same_task(old, planned)) return {};
    return failure(
        "{0} holds another task ({1}, {2} items). Name a new file with --manifest, or remove that "
        "one with `git rm {0}` and a commit",
        place.manifest_name, old.task_id(), old.total());
  });
}

/// Has the run that is alive do it, or else does it here.
Result<int> change_queue(const Place& place, const Request& request) {
  const auto by_ourselves = [&](const std::unique_ptr<Ledger>& ledger) {
    return ledger->recover().and_then([&](Manifest manifest) {
      std::vector<std::string> queued;
      const auto land = [&](const Checkpoint& checkpoint) {
        return ledger->land(checkpoint, last_checks(place, manifest.task_id()).message);
      };
      return carry_out(request, land, manifest, queued);
    });
  };
  auto answer = ask_run(place, request);
  if (!answer) {
    const auto ledger = Ledger::open(place, true);
    // A run may have been starting.
    if (!ledger) answer = ask_run(place, request);
    if (!answer) answer = ledger.and_then(by_ourselves);
  }
  return answer->map([&](const std::string& said) {
    print(place, printable(said) + '\n');
    return exit_good;
  });
}

}  // namespace

Result<int> init_task(const Place& place, const Arguments& arguments) {
  const auto planned =
      gather_items(place, arguments.items, arguments.items_file).and_then([&](const auto& items) {
        return Manifest::create(arguments.task_id, items, arguments.recipe.message);
      });
  if (!planned) return wrong_use(place, planned.error());

  const bool usual = arguments.manifest == Arguments{}.manifest;
  return Ledger::open(place, true)
      .and_then([&](const auto& ledger) { return start_or_keep(*ledger, *planned); })
      .map([&] {
        print(
            place,
            fmt::format(
                teaching_prompt, fmt::arg("id", printable(arguments.task_id)),
                fmt::arg("manifest", printable(arguments.manifest)),
                fmt::arg("option",
                         usual ? "" : " --manifest " + ccguard::shell_quoted(arguments.manifest))));
        return exit_good;
      });
}

Result<int> add_items(const Place& place, const Arguments& arguments) {
  const auto items = gather_items(place, arguments.items, arguments.items_file);
  if (!items) return wrong_use(place, items.error());
  return change_queue(place, {Request::Kind::add, *items});
}

Result<int> redo_items(const Place& place, const Arguments& arguments) {
  const auto manifest = place.peek_manifest();
  for (const auto& item : manifest ? arguments.items : std::vector<std::string>{}) {
    if (manifest->standing_of(item) != Standing::unknown) continue;
    return wrong_use(place, fmt::format("\"{}\" is not an item of {}; `cctask add` adds one", item,
                                        place.manifest_name));
  }
  return change_queue(
      place, {arguments.revert ? Request::Kind::revert : Request::Kind::redo, arguments.items});
}

}  // namespace cctask
