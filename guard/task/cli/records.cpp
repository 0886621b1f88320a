// The commands that change the manifest.
#include <algorithm>
#include <fstream>

#include "guard/task/cli/commands.hpp"
#include "guard/task/system/signals.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::printable;

constexpr std::string_view teaching_prompt =
    R"(You are working through the task {id}. Its items are listed in {manifest}.

1. Read the manifest, and take the first item under "queued". Never redo a completed one.
2. Work on that item alone.
3. When it is finished, run: cctask done{option} -- ITEM
   That records it, and commits your changes with the manifest. Do not commit, or edit the manifest,
   yourself.
4. If you cannot finish it, run: cctask fail{option} -- ITEM "the reason"
   That moves your changes to a freeze branch. Do not try the item again.
5. Go on with the next item, until none is queued. After any stop, begin again at step 1; changes that
   you find uncommitted may be your own, for the first queued item.
)";

/// One item a line, as an editor or `find` writes it.
Result<std::vector<std::string>> read_items(const std::string& path) {
  std::ifstream file{path == "-" ? "/dev/stdin" : path, std::ios::binary};
  std::string text(max_manifest_bytes / 8 + 1, '\0');
  if (!file || file.read(text.data(), std::ssize(text)).bad()) {
    return failure("cannot read {}: {}", path, std::generic_category().message(errno));
  }
  if (file.gcount() == std::ssize(text)) {
    return failure("{} is over {} MiB", path, text.size() >> 20);
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  if (text.find('\0') != std::string::npos) {
    return failure(
        "{} has NUL bytes, as UTF-16 or `find -print0` gives; save it as UTF-8, one item a line",
        path);
  }
  std::string_view rest = ccguard::without_byte_order_mark(text);
  std::vector<std::string> items;
  while (!rest.empty()) {
    const auto line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (const auto item = ccguard::trimmed(line); !item.empty()) items.emplace_back(item);
  }
  return items;
}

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

/// `change` gets the item under way, and gives the subject of the commit.
template <class Change>
Result<int> record(const Place& place, const Arguments& arguments, Standing goal, Change change) {
  auto ledger = Ledger::open(place, true);
  if (!ledger) return error_of(ledger);
  // After a commit that a hook refused, the mending belongs in it.
  const bool resumes = (*ledger)->unfinished_item() == arguments.item;
  auto manifest = (resumes ? (*ledger)->resume_item() : Result<>{}).and_then([&] {
    return (*ledger)->recover();
  });
  if (!manifest) return error_of(manifest);

  const Standing standing = manifest->standing_of(arguments.item);
  if (standing == Standing::unknown) {
    return wrong_use(
        place, fmt::format("\"{}\" is not an item of {}", arguments.item, place.manifest_name));
  }
  if (standing == goal) {
    print(place, fmt::format("{} is recorded so already.\n", printable(arguments.item)));
    return exit_good;
  }
  if (standing == Standing::completed) {
    return failure("{} is completed, and stays so", arguments.item);
  }
  if (const auto frozen = resumes ? std::nullopt : (*ledger)->freeze_leftovers(); !frozen) {
    return error_of(frozen);
  }
  return (*ledger)
      ->begin_item(arguments.item, false)
      .and_then([&] { return change(**ledger, *manifest); })
      .and_then([&](const std::string& subject) {
        return (*ledger)->checkpoint(*manifest, subject).map([&] {
          print(place, fmt::format("{}; {} queued\n", subject, manifest->count(Standing::queued)));
          return exit_good;
        });
      });
}

}  // namespace

Result<int> init_task(const Place& place, const Arguments& arguments) {
  auto items =
      arguments.items_file.empty() ? std::vector<std::string>{} : read_items(arguments.items_file);
  if (!items) return wrong_use(place, items.error());
  items->insert(items->begin(), arguments.items.begin(), arguments.items.end());
  if (items->empty()) {
    return wrong_use(place, "there is no item: name some, or a file of them with --from");
  }
  const auto planned = Manifest::create(arguments.task_id, *items);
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

Result<int> run_task(const Place& place, const Arguments& arguments) {
  if (!arguments.recipe.prompt && arguments.recipe.words.empty()) {
    return wrong_use(place, "give --prompt TEXT, or a command after --; see `cctask run --help`");
  }
  const auto sets_format = [](const std::string& flag) {
    return flag.starts_with("--output-format");
  };
  if (arguments.recipe.prompt && std::ranges::any_of(arguments.recipe.words, sets_format)) {
    return wrong_use(place,
                     "leave out --output-format: cctask needs the client's stream of events");
  }
  catch_interrupts();
  return Ledger::open(place, false)
      .and_then(
          [&](const auto& ledger) { return run_here(*ledger, arguments.recipe, arguments.policy); })
      .map([](RunEnd end) {
        return end == RunEnd::finished      ? exit_good
               : end == RunEnd::interrupted ? exit_interrupted
                                            : exit_finding;
      });
}

Result<int> record_done(const Place& place, const Arguments& arguments) {
  return record(place, arguments, Standing::completed, [&](Ledger&, Manifest& manifest) {
    return Result<std::string>{manifest.complete(arguments.item, arguments.note, place.host.now())};
  });
}

Result<int> record_failure(const Place& place, const Arguments& arguments) {
  return record(place, arguments, Standing::failed, [&](Ledger& ledger, Manifest& manifest) {
    return ledger.freeze_edits(arguments.item, arguments.note)
        .map([&](const std::optional<std::string>& branch) {
          if (branch) print(place, fmt::format("Its edits are on the branch {}.\n", *branch));
          return manifest.fail(arguments.item, arguments.note, place.host.now());
        });
  });
}

}  // namespace cctask
