#pragma once

#include <httplib.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <variant>

#include "property_tests/client/ledger.hpp"
#include "property_tests/client/script.hpp"
#include "sim/world/provider.hpp"

namespace ccsim::client {

using Reaction = std::variant<Message, Refusal>;
using Model = std::function<Reaction(const Conversation&)>;

/// A request's session is the number in this header, from 0.
inline constexpr const char* session_header = "x-session-number";

/// Whom a credential stands for.
struct Payer {
  AccountPlan plan;         ///< An API key has no window.
  bool is_gateway = false;  ///< Then the weekly window is shown as a spend limit, and alone.
};

/// The Messages API on loopback: a scripted model, billed to the simulator's accounts. An account's
/// clock starts with its first request, so a slow start of the client takes nothing from a window.
class MockApi {
 public:
  /// `subscribers_token` pays from the scenario's account.
  explicit MockApi(const Scenario& scenario);
  MockApi(const MockApi&) = delete;
  MockApi& operator=(const MockApi&) = delete;
  ~MockApi();

  [[nodiscard]] std::string url() const;
  /// Calls `use` with the script, while no request does.
  auto with_script(const auto& use) {
    const std::scoped_lock lock{mutex_};
    return use(script_);
  }
  /// From now on `model` answers, in place of the script.
  void improvise(Model model);
  /// From now on `model` answers the requests that offer no tools.
  void improvise_asides(Model model);

  void add_payer(const std::string& credential, const Payer& payer);
  /// Does to the subscriber's account what no client sees until its next response.
  void change_account(const std::function<void(Provider&, Instant now)>& change);

  /// What the ledger takes for past the threshold from now on.
  void set_thresholds(const GuardPlan& guard);

  /// The first reset of a window that may keep some of the session's work back. It may be of any
  /// login, since a guard cannot tell whose a new session is.
  [[nodiscard]] std::optional<Instant> over_until(int session);
  /// When the latest response to a session, and the commands that it called for, will be over.
  [[nodiscard]] Instant busy_until(int session) const;

  /// All of an outcome but the turns, their yields and the exit codes.
  [[nodiscard]] Outcome outcome() const;
  /// The body of each paid request, by who asked and when.
  [[nodiscard]] std::map<std::string, std::string> bodies() const;
  [[nodiscard]] Ledger ledger() const;

 private:
  using Reply = std::variant<Move, Refusal>;

  struct Account {
    Payer payer;
    std::optional<Provider> provider;

    Provider& opened(Instant now);
    Readings headers(Instant now);
  };

  [[nodiscard]] SessionPlan plan_of(int session) const;
  [[nodiscard]] bool is_near_budget(int session, Window window, Instant resets_at) const;
  void serve(const httplib::Request& http, httplib::Response& response);
  Reply take(Request& request, httplib::Response& response);
  Reply answer(const Request& request);
  Reply improvised(const Model& model, std::string_view who,
                   const Conversation& conversation) const;
  void fall_silent(Trouble trouble, std::string opening, httplib::Response& response);
  /// False if the mock closes meanwhile.
  bool linger(Duration length);

  Duration response_time_;
  GuardPlan guard_;
  std::vector<SessionPlan> sessions_;
  httplib::Server server_;
  int port_ = 0;
  std::thread listener_;

  mutable std::mutex mutex_;
  std::condition_variable closing_;
  bool closed_ = false;
  std::map<std::string, Account> accounts_;
  Script script_;
  Model model_;
  Model asides_;
  Outcome outcome_;
  std::map<std::string, std::string> bodies_;
  Ledger ledger_;
};

}  // namespace ccsim::client
