// What `cctask` reads.
#include "guard/task/core/activity.hpp"
#include "guard/task/core/breaker.hpp"
#include "guard/task/core/client_stream.hpp"
#include "guard/task/core/journal.hpp"
#include "property_tests/fuzz/target.hpp"

namespace ccguard::fuzz {
namespace {

using cctask::Breaker;
using cctask::Manifest;
using cctask::Standing;

constexpr Instant some_time = from_epoch(1'800'000'000);

void demand_whole(const Manifest& manifest) {
  const auto again = Manifest::parse(manifest.text());
  demand(again && again->text() == manifest.text(), "a manifest reads back as it was written");
  demand(manifest.text() == to_text(Json::parse(manifest.text()), 2) + '\n',
         "a manifest is laid out as a whole document would be");
  demand(manifest.count(Standing::queued) + manifest.count(Standing::completed) +
                 manifest.count(Standing::failed) ==
             manifest.total(),
         "each item counts once");
}

void check_manifest(const std::string& input) {
  const auto original = Manifest::parse(input);
  if (!original) return;
  Manifest manifest = *original;
  demand_whole(manifest);
  for (const auto& item : manifest.queued()) {
    const auto message = manifest.fail(item, "why", some_time).message("", manifest.task_id());
    demand(is_plain_text(message.substr(0, message.find('\n'))),
           "a commit's subject is safe to print");
  }
  demand_whole(manifest);

  std::vector<std::string> failed;
  for (const auto& entry : manifest.entries(Standing::failed)) failed.push_back(entry.item);
  const auto before = manifest.text();
  demand(manifest.enqueue(failed).has_value(), "each item can be queued again");
  manifest.undo();
  demand(manifest.text() == before, "a change can be taken back");

  for (const auto& item : failed) manifest.complete(item, "ok", some_time);
  demand_whole(manifest);
  demand(manifest.count(Standing::completed) == original->total(), "each item can be completed");
}

Inputs manifest_seeds() {
  Manifest manifest = Manifest::create("task", {"a", "b", "c"}).value();
  manifest.complete("a", "ok", some_time);
  manifest.fail("b", "why", some_time);
  return {manifest.text(), R"({"task_id":"by hand","queued":[1,{"item":2.5,"own":[]},"1"]})"};
}

void check_breaker(const std::string& input) {
  auto breaker = cctask::parse_breaker(input);
  if (!breaker) return;
  demand(breaker->trial_at(10min, some_time) <= some_time + 10min + 1s,
         "no wait outlasts the cooldown");
  breaker->record_failure(3, some_time);
  const auto again = cctask::parse_breaker(to_text(json_of(*breaker)));
  demand(again && again->state == breaker->state, "a breaker keeps its state");
}

Inputs breaker_seeds() {
  return {to_text(json_of(Breaker{})),
          to_text(json_of(Breaker{Breaker::State::open, 3, some_time}))};
}

void check_stream(const std::string& input) {
  cctask::ClientStream stream;
  for (const auto& line : lines_of(input)) stream.take_line(line);
  const auto attempt = stream.verdict();
  if (!attempt) return;
  demand(is_plain_text(attempt->reason), "a reason is safe to print");
  demand(attempt->reason.empty() == (attempt->verdict == cctask::Verdict::done),
         "each failure has a reason");
}

Inputs stream_seeds() {
  return {
      R"({"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1800003600,)"
      R"("unifiedWindows":{"five_hour":{"utilization":1,"resetsAt":1800003600}}}})"
      "\n"
      R"({"type":"assistant","parent_tool_use_id":null,"error":"rate_limit"})"
      "\n"
      R"({"type":"result","subtype":"success","is_error":true,"api_error_status":429,)"
      R"("terminal_reason":"api_error","stop_reason":"end_turn","permission_denials":[]})"};
}

void check_journal(const std::string& input) {
  const auto record = cctask::parse_journal_line(input);
  if (!record) return;
  const auto line = journal_line(*record);
  demand(line.find('\n') == line.size() - 1, "an attempt is one line");
  demand(cctask::parse_journal_line(line) == record, "an attempt reads back as it was written");
}

Inputs journal_seeds() {
  return {cctask::journal_line({.item = "a",
                                .began = some_time,
                                .length = 90s,
                                .counts = false,
                                .reason = "why",
                                .last_words = "one\ntwo",
                                .cost = 0.25,
                                .denials = {"Bash(ls)"},
                                .session_id = "s",
                                .log = "a_1.log",
                                .kept = "a_1.files"})};
}

void check_activity(const std::string& input) {
  const auto json = parse_json(input);
  if (!json) return;
  const Json written = json_of(cctask::activity_of(*json));
  demand(json_of(cctask::activity_of(written)) == written,
         "an activity reads back as it was written");
}

Inputs activity_seeds() {
  return {to_text(json_of(cctask::Activity{})),
          to_text(json_of(cctask::Activity{.pid = 7,
                                           .since = some_time,
                                           .stopping = true,
                                           .wait = cctask::Wait{"a usage limit", some_time + 1h},
                                           .workers = {{"a", "--verify", some_time, "a_1.log"}},
                                           .total = 3,
                                           .completed = 1,
                                           .failed = 1,
                                           .time_left = 5min}))};
}

}  // namespace

std::vector<Target> task_targets() {
  return {{"manifest", manifest_seeds, check_manifest},
          {"breaker", breaker_seeds, check_breaker},
          {"stream", stream_seeds, check_stream},
          {"journal", journal_seeds, check_journal},
          {"activity", activity_seeds, check_activity}};
}

}  // namespace ccguard::fuzz
