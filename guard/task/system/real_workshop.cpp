#include "guard/task/system/real_workshop.hpp"

#include <condition_variable>
#include <deque>
#include <random>
#include <thread>

#include "guard/hook/messages.hpp"
#include "guard/task/notify/notifier.hpp"
#include "guard/task/system/desk.hpp"
#include "guard/task/system/inbox.hpp"
#include "guard/task/system/local_servers.hpp"
#include "guard/task/system/signals.hpp"
#include "guard/task/system/terminal.hpp"

namespace cctask {
namespace {

/// For signals, requests, the guard, and a clock that has jumped.
constexpr Duration look_around_every = 200ms;

/// Each step runs on a thread of its own. All else happens on the caller's.
class RealWorkshop final : public Workshop {
 public:
  RealWorkshop(Ledger& ledger, const Manifest& manifest, const Recipe& recipe, const Policy& policy)
      : ledger_{ledger}, site_{place_, ledger.branch(), manifest, recipe, policy} {
    site_.say = [this](const std::string& line) { say(line); };
    for (DeskId desk = 0; std::cmp_less(desk, policy.jobs); ++desk) {
      desks_.emplace_back(site_, desk);
    }
    threads_.resize(desks_.size());
    items_.resize(desks_.size());
    for (const auto& branch : ledger.salvaged()) push(branch);
    for (Freeze& freeze : must(list_freezes(place_, site_.task_id))) {
      if (freeze.is_finished && manifest.standing_of(freeze.item) == Standing::queued) {
        finished_[freeze.item] = freeze;
      }
    }
  }

  ~RealWorkshop() override {
    for (Desk& desk : desks_) desk.is_cancelled = true;
    for (auto& thread : threads_) {
      if (thread.joinable()) thread.join();
    }
    desks_.clear();
    (void)remove_file(host_, place_.activity());
  }

  Instant now() override { return host_.now(); }
  std::string describe(Instant moment) override { return describe_moment(host_, moment); }
  std::optional<Wait> guard_wait() override { return site_.guard.wait(); }

  std::optional<std::string> spent_budget() override {
    if (!site_.budget || site_.budget->left() > Percent{}) return std::nullopt;
    return site_.budget->summary();
  }

  /// For the end of a run that the budget has not ended.
  void tell_of_budget() {
    if (site_.budget) say(site_.budget->summary());
  }

  Duration jitter(Duration most) override {
    std::random_device source;
    return Duration{std::uniform_int_distribution<Duration::rep>{0, most.count()}(source)};
  }

  News await(Instant latest) override {
    notifier_.report_losses();
    if (stop_is_requested() && !std::exchange(told_of_interrupt_, true)) return Interrupt{};
    // In place, no other commit can be made among an attempt's edits.
    const bool is_occupied =
        site_.recipe.in_place && (threads_.front().joinable() || desks_.front().is_taken());
    if (auto request = inbox_.take(is_occupied)) return vetted(std::move(*request));

    std::unique_lock lock{mutex_};
    const Instant from = now();
    has_ended_.wait_for(lock, std::min(latest, from + look_around_every) - from,
                        [this] { return !ended_.empty(); });
    if (ended_.empty()) return NoNews{};
    StepEnded news = std::move(ended_.front());
    ended_.pop_front();
    lock.unlock();
    threads_[news.desk].join();
    return news;
  }

  void start(DeskId desk, const Order& order) override {
    const auto frozen =
        order.step == Step::thaw ? finished_.extract(order.item).mapped() : Freeze{};
    std::ranges::replace(items_, order.item, std::string{});
    if (order.step != Step::setup) items_[desk] = order.item;
    desks_[desk].is_cancelled = false;
    threads_[desk] = std::thread{[this, desk, order, frozen] {
      Ending ending =
          order.step == Step::thaw ? desks_[desk].take_up(frozen) : desks_[desk].take_step(order);
      const std::scoped_lock lock{mutex_};
      ended_.push_back({desk, std::move(ending)});
      has_ended_.notify_one();
    }};
  }

  void cancel(DeskId desk) override { desks_[desk].is_cancelled = true; }

  Result<Move> rebase(DeskId desk, std::optional<DeskId> onto) override {
    return desks_[desk].rebase(onto ? &desks_[*onto] : nullptr);
  }

  Result<Move> land(const Checkpoint& checkpoint) override {
    auto move = checkpoint.edits_of ? desks_[*checkpoint.edits_of].land(checkpoint.manifest.text())
                                    : ledger_.land(checkpoint, site_.recipe.message);
    if (move && move->kind == Move::Kind::done) pack_now_and_then(place_.git, checkpoint.manifest);
    return move;
  }

  Result<std::optional<std::string>> set_aside(DeskId desk, std::string_view reason,
                                               bool finished) override {
    auto branch = desks_[desk].set_aside(reason, finished);
    if (branch && *branch) push(**branch);
    return branch;
  }

  std::optional<std::string> finished_work(const std::string& item) override {
    const auto found = finished_.find(item);
    return found == finished_.end() ? std::nullopt : std::optional{found->second.branch};
  }

  Result<> save(const Breaker& breaker) override {
    return save_user_file(host_, place_.breaker(), ccguard::to_text(json_of(breaker), 2) + '\n');
  }

  void record(const AttemptRecord& attempt) override {
    (void)append_line(host_, place_.journal(site_.task_id), {}, site_.censor(journal_line(attempt)),
                      SIZE_MAX);
  }

  void reply(const Result<std::string>& answer) override { inbox_.reply(answer); }

  void show(const Activity& activity) override {
    Activity filled = activity;
    filled.pid = host_.pid();
    for (auto& worker : filled.workers) {
      const auto desk = std::ranges::find(items_, worker.item) - items_.begin();
      if (desk != std::ssize(items_)) worker.log = desks_[static_cast<DeskId>(desk)].log_name();
    }
    terminal_.show(filled);
    Json json = json_of(filled);
    json["manifest"] = place_.tracked_manifest();
    if (auto text = ccguard::to_text(json);
        text != shown_ && replace_file(host_, place_.activity(), text)) {
      shown_ = std::move(text);
    }
  }

  void say(const std::string& line) override { terminal_.say(site_.censor(line)); }

  void notify(const std::string& subject, const std::string& body) override {
    notifier_.send({"cctask " + subject, site_.censor(body)});
  }

 private:
  News vetted(Request request) {
    const auto usable = site_.recipe.validate(request.items);
    if (usable) return request;
    reply(error_of(usable));
    return NoNews{};
  }

  void push(const std::string& branch) {
    const auto& remote = site_.recipe.push_to;
    if (remote.empty() || stop_is_requested()) return;
    if (const auto pushed = push_freeze(place_, remote, branch); !pushed) say(pushed.error());
  }

  Ledger& ledger_;
  const Place& place_ = ledger_.place();
  ccguard::Host& host_ = place_.host;
  Site site_;
  LocalServers servers_{place_, site_.recipe};
  Terminal terminal_{host_};
  Notifier notifier_{host_, [this](const std::string& warning) { say(warning); }};
  Inbox inbox_{place_};
  std::map<std::string, Freeze> finished_;
  std::string shown_;
  bool told_of_interrupt_ = false;

  std::deque<Desk> desks_;
  std::vector<std::string> items_;  ///< The last at each desk.
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable has_ended_;
  std::deque<StepEnded> ended_;
};

}  // namespace

Result<RunEnd> run_here(Ledger& ledger, Manifest manifest, const Recipe& recipe,
                        const Policy& policy) {
  return caught([&] {
    RealWorkshop workshop{ledger, manifest, recipe, policy};
    workshop.show({.since = workshop.now()});
    const RunEnd end =
        run_batch(workshop, std::move(manifest), ledger.place().read_breaker(), policy);
    if (end != RunEnd::halted) workshop.tell_of_budget();
    return end;
  });
}

}  // namespace cctask
