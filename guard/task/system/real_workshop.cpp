#include "guard/task/system/real_workshop.hpp"

#include <random>

#include "guard/hook/client.hpp"
#include "guard/hook/gate.hpp"
#include "guard/hook/messages.hpp"
#include "guard/task/core/item_text.hpp"
#include "guard/task/notify/notifier.hpp"
#include "guard/task/notify/secrets.hpp"
#include "guard/task/system/freezes.hpp"
#include "guard/task/system/signals.hpp"
#include "guard/task/system/worker.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

constexpr int checkpoints_between_upkeep = 200;

/// Longer than any reset is off: the guard is to hold our client, and never to end it.
constexpr const char* endless_hold = "400d";

std::vector<std::string> client_argv(const Recipe& recipe, const std::string& item) {
  const bool names_item = recipe.prompt->find(item_placeholder) != std::string::npos;
  auto prompt = names_item ? with_item(*recipe.prompt, item)
                           : fmt::format("{}\n\nItem: {}", *recipe.prompt, item);
  // An item must not turn the prompt into an option or a slash command.
  if (prompt.starts_with('-') || (prompt.starts_with('/') && !recipe.prompt->starts_with('/'))) {
    prompt.insert(0, "Item: ");
  }
  return {"claude", "-p", prompt, "--output-format", "stream-json", "--verbose"};
}

class RealWorkshop final : public Workshop {
 public:
  RealWorkshop(Ledger& ledger, const Recipe& recipe, std::string task_id)
      : ledger_{ledger}, recipe_{recipe}, task_id_{std::move(task_id)} {}

  Instant now() override { return host_.now(); }

  Duration jitter(Duration most) override {
    std::random_device source;
    return Duration{std::uniform_int_distribution<Duration::rep>{0, most.count()}(source)};
  }

  bool wait_until(Instant then, std::string_view why) override {
    if (then > now()) say(fmt::format("{}; waiting until {}", why, describe_moment(host_, then)));
    return wait_while([&] { return then - now(); });
  }

  bool await_guard() override {
    ccguard::Gate gate{host_, script_event(host_)};
    if (gate.step()) return !stop_is_requested();
    say("ccguard's threshold is reached; waiting for the reset (`ccguard status` says more)");
    return wait_while([&] { return gate.step() ? 0ms : ccguard::hold_poll; });
  }

  Result<Attempt> run(Role role, const std::string& item) override {
    if (stop_is_requested()) return Attempt{Verdict::interrupted, "interrupted"};
    const bool begins_attempt =
        role != Role::verify && (role != Role::work || recipe_.check.empty());
    if (begins_attempt) {
      auto log = Log::create(
          place_, task_id_, role == Role::finalize ? "finalize" : item,
          [this](std::string_view text) { return without_secrets(host_, std::string{text}); });
      if (!log) return error_of(log);
      log_ = std::move(*log);
    }
    if (!ledger_.unfinished_item()) {
      if (const auto begun = ledger_.begin_item(item, true); !begun) return error_of(begun);
    }
    ledger_.forget_changes();
    return supervise(host_, place_.git.watchdog, job_for(role, item), *log_,
                     [this] { return ledger_.item_has_edits().value_or(true); });
  }

  Result<> checkpoint(const Manifest& manifest, const std::string& subject) override {
    auto done = ledger_.checkpoint(manifest, subject);
    if (++checkpoints_ % checkpoints_between_upkeep == 0) {
      (void)place_.git.run({"gc", "--auto", "--quiet"});
    }
    return done;
  }

  Result<std::optional<std::string>> freeze(const std::string& item,
                                            std::string_view reason) override {
    auto branch = ledger_.freeze_edits(item, reason);
    if (branch) push(*branch);
    return branch;
  }

  void push(const std::optional<std::string>& branch) const {
    if (branch && !recipe_.push_to.empty() && !stop_is_requested()) {
      push_freeze(place_, recipe_.push_to, *branch);
    }
  }

  Result<> save(const Breaker& breaker) override {
    return save_user_file(host_, place_.breaker(), ccguard::to_text(json_of(breaker), 2) + '\n');
  }

  void show_progress(const Manifest& manifest, const std::string& item) override {
    notifier_.report_losses();
    const auto left = manifest.count(Standing::queued);
    const auto failed = manifest.count(Standing::failed);
    queued_at_start_ = std::max(queued_at_start_, left);
    const auto done_here = static_cast<Duration::rep>(queued_at_start_ - left);
    const Duration worked = now() - began_ - waited_;
    say(fmt::format("[{}/{}{}] {}{}", manifest.total() - left + 1, manifest.total(),
                    failed > 0 ? fmt::format(", {} failed", failed) : "", ccguard::printable(item),
                    done_here > 0
                        ? fmt::format(" (about {} left)",
                                      ccguard::format_span(
                                          worked * static_cast<Duration::rep>(left) / done_here))
                        : ""));
  }

  void say(const std::string& line) override { cctask::say(host_, line); }

  void notify(const std::string& subject, const std::string& body) override {
    notifier_.send({"cctask " + subject, body});
  }

 private:
  /// `time_left` is asked again at least twice a second, since the clock may jump.
  bool wait_while(const std::function<Duration()>& time_left) {
    const Instant began = now();
    if (time_left() <= 0s) return !stop_is_requested();
    // What the user edits during a wait is theirs, even if --check has begun the item.
    (void)ledger_.pause_item();
    for (Duration left = time_left(); left > 0s && !stop_is_requested(); left = time_left()) {
      nap(std::min(left, ccguard::hold_poll));
    }
    waited_ += now() - began;
    return !stop_is_requested();
  }

  [[nodiscard]] Job job_for(Role role, const std::string& item) const {
    Job job{.name = "the command", .silence = recipe_.silence, .timeout = recipe_.timeout};
    auto& [argv, environment, input, fate] = job.launch;
    environment = {{item_variable, item}, {"CC_GUARD_MAX_HOLD", endless_hold}};
    for (const auto& secret : secret_variables) environment[secret] = std::nullopt;

    if (role != Role::work) {
      job.name = role == Role::check ? "--check" : role == Role::verify ? "--verify" : "--finalize";
      const auto& script = role == Role::check    ? recipe_.check
                           : role == Role::verify ? recipe_.verify
                                                  : recipe_.finalize;
      argv = {"/bin/sh", "-c", with_item_reference(script)};
      return job;
    }
    job.events = Events::possible;
    if (recipe_.prompt) {
      job.name = "the client";
      job.events = Events::required;
      argv = client_argv(recipe_, item);
    }
    for (const auto& word : recipe_.words) argv.push_back(with_item(word, item));
    return job;
  }

  Ledger& ledger_;
  const Place& place_ = ledger_.place();
  ccguard::Host& host_ = place_.host;
  const Recipe& recipe_;
  std::string task_id_;
  Notifier notifier_{host_, [this](const std::string& warning) { say(warning); }};
  std::optional<Log> log_;
  int checkpoints_ = 0;
  std::size_t queued_at_start_ = 0;
  Instant began_ = host_.now();
  Duration waited_{};
};

}  // namespace

Result<RunEnd> run_here(Ledger& ledger, const Recipe& recipe, Policy policy) {
  auto manifest = ledger.recover();
  if (!manifest) return error_of(manifest);
  RealWorkshop workshop{ledger, recipe, manifest->task_id()};
  const auto leftovers = ledger.freeze_leftovers();
  if (!leftovers) return error_of(leftovers);
  workshop.push(*leftovers);
  if (recipe.retry_failed && manifest->count(Standing::failed) > 0) {
    if (const auto queued = ledger.checkpoint(*manifest, manifest->requeue_failed()); !queued) {
      return error_of(queued);
    }
  }
  policy.has_check = !recipe.check.empty();
  policy.has_verify = !recipe.verify.empty();
  policy.has_finalize = !recipe.finalize.empty();
  return run_batch(workshop, std::move(*manifest), ledger.place().read_breaker(), policy);
}

}  // namespace cctask
