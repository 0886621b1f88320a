#pragma once

#include <httplib.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <variant>

#include "property_tests/client/reports.hpp"
#include "property_tests/client/script.hpp"
#include "sim/world/provider.hpp"

namespace ccsim::client {

using Reaction = std::variant<Message, Refusal>;
using Model = std::function<Reaction(const Conversation&)>;

/// The Messages API on loopback: a scripted model, billed to the simulator's account. The account's
/// clock starts with the first request, so a slow start of the client takes nothing from a window.
class MockApi {
 public:
  explicit MockApi(const Scenario& scenario);
  MockApi(const MockApi&) = delete;
  MockApi& operator=(const MockApi&) = delete;
  ~MockApi();

  [[nodiscard]] std::string url() const;
  void begin_turn(const std::vector<Step>& steps);
  /// From now on `model` answers, in place of the script.
  void improvise(Model model);

  /// All of an outcome but the turns and the exit codes.
  [[nodiscard]] Outcome outcome() const;
  [[nodiscard]] bool has_every_report() const;
  /// The body of each paid request, by who asked and when.
  [[nodiscard]] std::map<std::string, std::string> bodies() const;
  /// When each request came.
  [[nodiscard]] std::vector<std::chrono::steady_clock::time_point> arrivals() const;
  /// A line for each request.
  [[nodiscard]] std::string log() const;

 private:
  void serve(const httplib::Request& request, httplib::Response& response);
  std::optional<Move> bill(const Conversation& conversation, httplib::Response& response);
  void refuse(const Refusal& refusal, const Conversation& conversation,
              httplib::Response& response);
  void fall_silent(Trouble trouble, std::string opening, httplib::Response& response);
  void note(std::string_view who, const Conversation& conversation);
  /// False if the mock closes meanwhile.
  bool linger(Duration length);

  AccountPlan account_;
  GuardPlan guard_;
  httplib::Server server_;
  int port_ = 0;
  std::thread listener_;

  mutable std::mutex mutex_;
  std::condition_variable closing_;
  bool closed_ = false;
  Instant opened_at_;
  std::optional<Provider> provider_;
  Script script_;
  Model model_;
  Reports reports_;
  Outcome outcome_;
  std::map<std::string, std::string> bodies_;
  std::string log_;
  std::vector<std::chrono::steady_clock::time_point> arrivals_;
};

}  // namespace ccsim::client
