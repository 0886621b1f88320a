#include "property_tests/client/mock_api.hpp"

#include <fmt/format.h>

#include "guard/host/posix_host.hpp"
#include "guard/process/process.hpp"
#include "guard/wire/text.hpp"

namespace ccsim::client {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr const char* stream_type = "text/event-stream";

/// A silent request, or an idle connection, takes up a thread.
constexpr std::size_t server_threads = 32;

std::string credential_of(const httplib::Request& http) {
  if (http.has_header("x-api-key")) return http.get_header_value("x-api-key");
  const std::string authorization = http.get_header_value("authorization");
  return authorization.substr(authorization.find(' ') + 1);
}

/// The summary of an agent's progress offers the agent's tools, but is no part of its work.
bool is_aside(const Conversation& conversation) {
  return !conversation.offers_tools ||
         conversation.news.find("most recent action in 3-5 words") != std::string::npos;
}

}  // namespace

Provider& MockApi::Account::opened(Instant now) {
  return provider ? *provider : provider.emplace(payer.plan, now);
}

Readings MockApi::Account::headers(Instant now) {
  const Readings windows = opened(now).headers(now);
  if (!payer.is_gateway) return windows;
  Readings limit;
  limit[Window::spend_limit] = windows[Window::seven_day];
  return limit;
}

MockApi::MockApi(const Scenario& scenario)
    : response_time_{scenario.account.slowest},
      guard_{scenario.guard},
      sessions_{scenario.sessions} {
  add_payer(subscribers_token, {scenario.account});
  add_payer(second_logins_token,
            {{scenario.second_login.five_hour, scenario.second_login.seven_day}});
  improvise_asides([](const Conversation&) { return Message{{text_block("Aside.")}}; });
  // Nagle's algorithm would hold back the end of each stream for 40 ms.
  server_.set_tcp_nodelay(true);
  server_.new_task_queue = [] { return new httplib::ThreadPool{server_threads}; };
  // A request that met the server closing an idle connection would be sent again.
  server_.set_keep_alive_max_count(1);
  server_.Post("/v1/messages", [this](const auto& in, auto& out) { serve(in, out); });
  port_ = server_.bind_to_any_port(loopback);
  if (port_ < 0) throw std::runtime_error{"the mock cannot listen on loopback"};
  listener_ = std::thread{[this] { server_.listen_after_bind(); }};
  ccguard::process::eventually([this] { return server_.is_running(); });
}

MockApi::~MockApi() {
  {
    const std::scoped_lock lock{mutex_};
    closed_ = true;
  }
  closing_.notify_all();
  server_.stop();
  listener_.join();
}

std::string MockApi::url() const {
  return fmt::format("http://{}:{}", loopback, port_);
}

void MockApi::improvise(Model model) {
  const std::scoped_lock lock{mutex_};
  model_ = std::move(model);
}

void MockApi::improvise_asides(Model model) {
  const std::scoped_lock lock{mutex_};
  asides_ = std::move(model);
}

void MockApi::add_payer(const std::string& credential, const Payer& payer) {
  const std::scoped_lock lock{mutex_};
  accounts_[credential] = {payer};
}

void MockApi::change_account(const std::function<void(Provider&, Instant)>& change) {
  const std::scoped_lock lock{mutex_};
  const Instant now = ccguard::posix_host().now();
  change(accounts_.at(subscribers_token).opened(now), now);
}

void MockApi::set_thresholds(const GuardPlan& guard) {
  const std::scoped_lock lock{mutex_};
  guard_ = guard;
}

/// A test may start sessions that its scenario does not have.
SessionPlan MockApi::plan_of(int session) const {
  return session < std::ssize(sessions_) ? sessions_[static_cast<std::size_t>(session)]
                                         : SessionPlan{};
}

bool MockApi::is_near_budget(int session, Window window, Instant resets_at) const {
  const auto is_near = [&](std::optional<Percent> budget, const auto& counts) {
    if (!budget) return false;
    // A guard may be out by a point, and by others' requests that were in flight.
    Percent spent = 3_pct;
    for (const Request& each : ledger_.requests) {
      const bool is_of_period =
          each.headers[window] && each.headers[window]->resets_at == resets_at;
      if (is_of_period && counts(each.source.chain.session)) spent = spent + each.cost[window];
    }
    return spent >= *budget;
  };
  return is_near(guard_.budget(window), [&](int other) { return other == session; }) ||
         (window == Window::seven_day && is_near(plan_of(session).batch, [&](int other) {
            return plan_of(other).batch.has_value();
          }));
}

std::optional<Instant> MockApi::over_until(int session) {
  const std::scoped_lock lock{mutex_};
  const Instant now = ccguard::posix_host().now();
  std::optional<Instant> until;
  for (auto& [credential, account] : accounts_) {
    const Readings usage = account.provider ? account.provider->usage(now) : Readings{};
    for (const Window window : plan_windows) {
      const auto& reading = usage[window];
      if (!reading) continue;
      if (reading->used >= guard_.usual_limit(window, reading->resets_at, now, true) ||
          is_near_budget(session, window, reading->resets_at)) {
        until = std::min(until.value_or(Instant::max()), reading->resets_at);
      }
    }
  }
  return until;
}

Instant MockApi::busy_until(int session) const {
  const std::scoped_lock lock{mutex_};
  Instant until;
  for (const Request& request : ledger_.requests) {
    if (request.source.chain.session != session || !request.is_billed) continue;
    until = std::max(until, request.at + response_time_ + request.source.work);
  }
  return until;
}

Outcome MockApi::outcome() const {
  const std::scoped_lock lock{mutex_};
  Outcome outcome = outcome_;
  script_.count_into(outcome);
  return outcome;
}

std::map<std::string, std::string> MockApi::bodies() const {
  const std::scoped_lock lock{mutex_};
  return bodies_;
}

Ledger MockApi::ledger() const {
  const std::scoped_lock lock{mutex_};
  return ledger_;
}

void MockApi::serve(const httplib::Request& http, httplib::Response& response) {
  Request request{.credential = credential_of(http),
                  .session = http.get_header_value("x-claude-code-session-id"),
                  .conversation = parse_conversation(http.body)};
  const auto session = ccguard::parse_number(http.get_header_value(session_header));
  std::unique_lock lock{mutex_};
  request.arrived = std::chrono::steady_clock::now();
  request.at = ccguard::posix_host().now();
  request.source = script_.aside_of(static_cast<int>(session.value_or(0)));
  const Reply reply = take(request, response);
  const auto* refusal = std::get_if<Refusal>(&reply);
  const auto* move = std::get_if<Move>(&reply);
  const bool is_paid = request.is_billed = move != nullptr && !is_aside(request.conversation);
  if (is_paid && !model_) request.source = move->source;
  if (model_) request.source.cause.clear();
  request.answer = move != nullptr ? move->id : fmt::format("refused, {}", refusal->status);
  ledger_.requests.push_back(request);
  if (is_paid) bodies_[move->id] = http.body;
  lock.unlock();

  if (refusal != nullptr) {
    response.status = refusal->status;
    response.set_content(error_body(*refusal), "application/json");
    return;
  }
  Message message = move->message;
  const int weight = plan_of(request.source.chain.session).weight;
  for (int* tokens : {&message.context_tokens, &message.output_tokens}) {
    *tokens = static_cast<int>(std::int64_t{*tokens} * weight / usual_weight);
  }
  const std::string stream = event_stream(message, request.conversation.model, move->id);
  if (move->trouble) {
    fall_silent(*move->trouble, cut_short(stream), response);
    return;
  }
  if (is_paid) linger(response_time_);
  response.set_content(stream, stream_type);
}

/// Bills the request, notes that in it, and sets the response's headers.
MockApi::Reply MockApi::take(Request& request, httplib::Response& response) {
  const auto found = accounts_.find(request.credential);
  if (found == accounts_.end()) return Refusal{401, "authentication_error", "Unknown credential."};
  Account& account = found->second;
  const Instant now = request.at;
  Provider& provider = account.opened(now);
  const bool aside = is_aside(request.conversation);

  request.usage = provider.usage(now);
  request.past_threshold = provider.is_over(guard_, now);
  const int weight = plan_of(request.source.chain.session).weight;
  const bool rejected = !aside && provider.bill(guard_, now, outcome_, weight) == Billing::rejected;
  if (!aside && !rejected) request.cost = provider.cost_of(weight);
  request.used = provider.usage(now)[Window::five_hour].value_or(Reading{}).used;
  request.headers = account.headers(now);
  for (const auto& [name, value] : limit_headers(request.headers, rejected)) {
    response.set_header(name, value);
  }
  if (rejected) return Refusal{429, "rate_limit_error", "At the limit."};
  if (aside) return improvised(asides_, "aside", request.conversation);
  return answer(request);
}

MockApi::Reply MockApi::answer(const Request& request) {
  const Conversation& conversation = request.conversation;
  if (model_) return improvised(model_, conversation.from_agent ? "agent" : "main", conversation);
  return script_.next_move(request.source.chain.session, conversation);
}

MockApi::Reply MockApi::improvised(const Model& model, std::string_view who,
                                   const Conversation& conversation) const {
  const Reaction reaction = model(conversation);
  if (const auto* refusal = std::get_if<Refusal>(&reaction)) return *refusal;
  return Move{fmt::format("{}_{}", who, outcome_.requests), std::get<Message>(reaction)};
}

void MockApi::fall_silent(Trouble trouble, std::string opening, httplib::Response& response) {
  if (trouble == Trouble::no_headers) {
    linger(24h);
    return;
  }
  response.set_chunked_content_provider(
      stream_type, [this, trouble, opening = std::move(opening)](std::size_t sent, auto& sink) {
        const auto bytes = sent == 0 ? opening : ping_event();
        return sink.write(bytes.data(), bytes.size()) &&
               linger(trouble == Trouble::pings_only ? 1s : 24h);
      });
}

bool MockApi::linger(Duration length) {
  std::unique_lock lock{mutex_};
  return !closing_.wait_for(lock, length, [this] { return closed_; });
}

}  // namespace ccsim::client
