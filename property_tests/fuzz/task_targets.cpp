// What `cctask` reads.
#include "guard/task/core/breaker.hpp"
#include "guard/task/core/client_stream.hpp"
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
  for (const auto& item : manifest.queued()) manifest.fail(item, "why", some_time);
  demand_whole(manifest);
  manifest.requeue_failed();
  for (const auto& item : manifest.queued()) manifest.complete(item, "ok", some_time);
  demand_whole(manifest);
  demand(manifest.count(Standing::completed) == original->total(), "each item can be completed");
  for (const auto& subject : manifest.progress_since(*original)) {
    demand(is_plain_text(subject), "a commit's subject is safe to print");
  }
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

}  // namespace

std::vector<Target> task_targets() {
  return {{"manifest", manifest_seeds, check_manifest},
          {"breaker", breaker_seeds, check_breaker},
          {"stream", stream_seeds, check_stream}};
}

}  // namespace ccguard::fuzz
