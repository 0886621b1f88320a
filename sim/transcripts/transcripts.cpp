#include "sim/transcripts/transcripts.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_set>

#include "guard/hook/context.hpp"
#include "guard/host/files.hpp"
#include "sim/transcripts/line_reader.hpp"
#include "sim/transcripts/turn_origins.hpp"

namespace ccsim {
using namespace ccguard;
namespace {

/// A response takes a line for each of its blocks, and the last has the final count. So many
/// responses are held back in case more of their lines follow.
constexpr std::size_t most_unfinished = 8;

/// `parse_timestamp`, which is slow, but only once a day for the form that the client writes.
class TimestampParser {
 public:
  std::optional<Instant> parse(std::string_view text) {
    constexpr std::string_view form = "2027-01-02T15:40:00.000Z";
    const auto has_mark = [&](std::size_t at) { return text[at] == form[at]; };
    if (text.size() != form.size() || !std::ranges::all_of(marks, has_mark)) {
      return parse_timestamp(text);
    }
    if (const auto day = text.substr(0, marks.front()); day != day_) {
      day_ = day;
      midnight_ = parse_timestamp(day_ + "T00:00:00Z");
    }
    const auto hours = short_whole_number(text.substr(11, 2));
    const auto minutes = short_whole_number(text.substr(14, 2));
    const auto seconds = short_whole_number(text.substr(17, 2));
    const auto rest = short_whole_number(text.substr(20, 3));
    if (!midnight_ || !hours || !minutes || !seconds || !rest) return std::nullopt;
    if (*hours >= 24 || *minutes >= 60 || *seconds >= 60) return std::nullopt;
    return *midnight_ + *hours * 1h + *minutes * 1min + *seconds * 1s + *rest * 1ms;
  }

 private:
  static constexpr std::array<std::size_t, 5> marks{10, 13, 16, 19, 23};

  std::string day_;
  std::optional<Instant> midnight_;
};

/// A worker of cctask runs beside its checkout, in "shop.cctask-2".
std::string project_of(std::string_view folder) {
  constexpr std::string_view mark = ".cctask-";
  std::string project{folder};
  const auto start = project.rfind(mark);
  if (start == std::string::npos) return project;
  const auto number = start + mark.size();
  const auto end = std::min(project.find('/', number), project.size());
  if (short_whole_number(folder.substr(number, end - number))) project.erase(start, end - start);
  return project;
}

/// One kind of thing that was left out.
struct Omissions {
  std::string_view noun;
  std::size_t count = 0;
  std::string first;

  void add(const std::string& why) {
    if (count++ == 0) first = printable(why);
  }
  [[nodiscard]] std::string sentence() const {
    if (count == 1) return fmt::format("One {} is left out: {}.", noun, first);
    return fmt::format("{} {}s are left out. The first: {}.", count, noun, first);
  }
};

class TranscriptReader {
 public:
  TranscriptReader(Host& host, const TranscriptListener& listener, std::size_t files)
      : host_{host}, listener_{listener}, files_{files} {}

  void read(const TranscriptFile& file) {
    if (file.session != file_.session || file.project != file_.project) {
      origins_ = {};
      first_cwd_.clear();
    }
    file_ = file;
    origins_.begin(file);
    const auto done = lines_.read(host_, file.path, [&](const auto& line) { take(line); });
    if (!done) skip_file(done.error());
    while (!unfinished_.empty()) finish_oldest();
    ++files_read_;
    show_progress();
  }

  void skip_file(const std::string& why) { bad_files_.add(why); }

  void tell_of_skips() const {
    for (const Omissions* kind : {&bad_files_, &bad_lines_}) {
      if (kind->count > 0 && listener_.on_skip) listener_.on_skip(kind->sentence());
    }
  }

 private:
  struct Unfinished {
    std::size_t id = 0;
    Instant at;
    Tokens tokens;
    std::string model;
    std::string session;
    bool is_background = false;
  };

  void show_progress() const {
    if (!listener_.on_progress) return;
    const auto done = static_cast<double>(files_read_);
    listener_.on_progress(std::min(done / static_cast<double>(files_), 1.0));
  }

  void take(const LineReader::Line& raw) {
    if (!origins_.awaits_brief() && !may_tell_of_usage(raw.text)) return;
    const auto line = parse_transcript_line(parser_, raw.text);
    if ((line && take(*line)) || !raw.is_whole || trimmed(raw.text).empty()) return;
    bad_lines_.add(fmt::format("{}:{}", file_.path, raw.number));
  }

  /// False if it should have a time, and has none.
  bool take(const TranscriptLine& line) {
    if (first_cwd_.empty()) first_cwd_ = project_of(line.cwd);
    if (line.type == "user") {
      origins_.see_prompt(line);
      return true;
    }
    // A fork's copy of what came before a compaction has no tokens, and must not hide the original.
    const bool is_paid = sum_of(line.tokens) > 0;
    if (!is_paid && line.limit_status != "rejected") return true;
    const auto at = timestamps_.parse(line.timestamp);
    if (!at) return false;
    is_paid ? take_response(line, *at) : take_wall(line, *at);
    return true;
  }

  void take_response(const TranscriptLine& line, Instant at) {
    const auto name = line.message_id.empty() ? line.request_id : line.message_id;
    const std::size_t id = std::hash<std::string_view>{}(name);
    if (!name.empty() && !seen_.insert(id).second) {
      const auto same = std::ranges::find(unfinished_, id, &Unfinished::id);
      if (same != unfinished_.end() && sum_of(line.tokens) > sum_of(same->tokens)) {
        same->tokens = line.tokens;
      }
      return;
    }
    if (unfinished_.size() == most_unfinished) finish_oldest();
    const auto session = line.asking_session.empty() ? line.session : line.asking_session;
    unfinished_.push_back({id, at, line.tokens, std::string{line.model}, std::string{session},
                           origins_.is_background(line)});
  }

  void take_wall(const TranscriptLine& line, Instant at) {
    for (const Window window : all_windows) {
      if (line.limit_type != window_traits[window].key || line.limit_reset == 0) continue;
      if (walls_.emplace(window, line.limit_reset).second && listener_.on_wall) {
        listener_.on_wall({at, window, from_epoch(line.limit_reset)});
      }
    }
  }

  void finish_oldest() {
    const Unfinished& oldest = unfinished_.front();
    if (listener_.on_response) {
      listener_.on_response(
          {.at = oldest.at,
           .tokens = oldest.tokens,
           .model = oldest.model.empty() ? std::string_view{"unknown"} : oldest.model,
           .session = oldest.session.empty() ? file_.session : oldest.session,
           .project = first_cwd_.empty() ? file_.project : first_cwd_,
           .is_background = oldest.is_background});
    }
    unfinished_.pop_front();
  }

  Host& host_;
  const TranscriptListener& listener_;
  std::size_t files_;
  std::size_t files_read_ = 0;
  LineReader lines_;
  simdjson::ondemand::parser parser_;
  TimestampParser timestamps_;

  TranscriptFile file_;
  TurnOrigins origins_;
  std::string first_cwd_;
  std::deque<Unfinished> unfinished_;

  std::unordered_set<std::size_t> seen_;
  std::set<std::pair<Window, std::int64_t>> walls_;
  Omissions bad_files_{"unreadable file"};
  Omissions bad_lines_{"damaged line"};
};

}  // namespace

Result<std::string> transcript_folder(Host& host) {
  return Paths::of(host).map([](const Paths& paths) { return paths.client_folder + "/projects"; });
}

Result<> read_transcripts(Host& host, const std::string& folder,
                          const TranscriptListener& listener) {
  std::size_t files = 0;
  std::string refusal;
  visit_transcripts(
      host, folder, [&](const TranscriptFile& /*file*/) { ++files; },
      [&](const std::string& why) { refusal = why; });
  if (files == 0 && !refusal.empty()) return failure("{}", refusal);
  if (files == 0) {
    return failure(
        "no transcripts in {}; if Claude Code keeps them elsewhere, set CLAUDE_CONFIG_DIR", folder);
  }
  TranscriptReader reader{host, listener, files};
  visit_transcripts(
      host, folder, [&](const TranscriptFile& file) { reader.read(file); },
      [&](const std::string& why) { reader.skip_file(why); });
  reader.tell_of_skips();
  return {};
}

}  // namespace ccsim
