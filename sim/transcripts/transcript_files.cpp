#include "sim/transcripts/transcript_files.hpp"

#include <algorithm>

#include "guard/host/files.hpp"
#include "guard/wire/text.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

constexpr std::string_view transcript_ending = ".jsonl";

/// Far below the client's deepest file. It ends a loop of links.
constexpr int deepest_folder = 8;

std::string_view stem_of(std::string_view name) {
  if (name.ends_with(transcript_ending)) name.remove_suffix(transcript_ending.size());
  return name;
}

struct TranscriptWalk {
  Host& host;
  const std::function<void(const TranscriptFile&)>& visit;
  const std::function<void(const std::string&)>& on_unlisted;

  void enter(const TranscriptFile& folder, int depth) const {
    auto names = host.list_directory(folder.path);
    if (!names) {
      if (!is_missing(names.error())) on_unlisted(cannot("list", folder.path)(names.error()));
      return;
    }
    std::ranges::sort(*names, {}, [](const std::string& name) {
      return std::pair{stem_of(name), !name.ends_with(transcript_ending)};
    });
    for (const std::string& name : *names) {
      TranscriptFile entry = folder;
      entry.path = joined({folder.path, "/", name});
      if (depth == 0) entry.project = stem_of(name);
      if (depth <= 1) entry.session = stem_of(name);
      entry.of_agent = depth > 1;
      entry.of_workflow |= entry.of_agent && name == "workflows";
      if (name.ends_with(transcript_ending)) {
        visit(entry);
      } else if (depth < deepest_folder) {
        enter(entry, depth + 1);
      }
    }
  }
};

}  // namespace

void visit_transcripts(Host& host, const std::string& folder,
                       const std::function<void(const TranscriptFile&)>& visit,
                       const std::function<void(const std::string&)>& on_unlisted) {
  TranscriptWalk{host, visit, on_unlisted}.enter({.path = folder}, 0);
}

}  // namespace ccsim
