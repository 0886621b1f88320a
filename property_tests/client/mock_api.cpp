#include "property_tests/client/mock_api.hpp"

#include <fmt/format.h>

#include "guard/host/posix_host.hpp"
#include "guard/wire/text.hpp"
#include "sim/process/process.hpp"

namespace ccsim::client {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr const char* stream_type = "text/event-stream";

/// A silent request, or an idle connection, takes up a thread.
constexpr std::size_t server_threads = 32;

}  // namespace

MockApi::MockApi(const Scenario& scenario) : account_{scenario.account}, guard_{scenario.guard} {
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

void MockApi::begin_turn(const std::vector<Step>& steps) {
  const std::scoped_lock lock{mutex_};
  script_.begin_turn(steps);
}

void MockApi::improvise(Model model) {
  const std::scoped_lock lock{mutex_};
  model_ = std::move(model);
}

Outcome MockApi::outcome() const {
  const std::scoped_lock lock{mutex_};
  Outcome outcome = outcome_;
  outcome.restarts = script_.restarts();
  return outcome;
}

bool MockApi::has_every_report() const {
  const std::scoped_lock lock{mutex_};
  return reports_.count() >= script_.tasks_started();
}

std::map<std::string, std::string> MockApi::bodies() const {
  const std::scoped_lock lock{mutex_};
  return bodies_;
}

std::string MockApi::log() const {
  const std::scoped_lock lock{mutex_};
  return log_;
}

void MockApi::serve(const httplib::Request& request, httplib::Response& response) {
  const Conversation conversation = parse_conversation(request.body);
  std::unique_lock lock{mutex_};
  const auto move = bill(conversation, response);
  if (!move) return;
  bodies_[move->id] = request.body;
  lock.unlock();

  const std::string stream = event_stream(move->message, conversation.model, move->id);
  if (move->trouble) {
    fall_silent(*move->trouble, cut_short(stream), response);
  } else {
    linger(account_.slowest);
    response.set_content(stream, stream_type);
  }
}

/// Nothing if the request is not paid for: then the response is complete.
std::optional<Move> MockApi::bill(const Conversation& conversation, httplib::Response& response) {
  const Instant now = ccguard::posix_host().now();
  if (!provider_) provider_.emplace(account_, opened_at_ = now);
  if (!conversation.offers_tools) {
    note("side request", conversation);
    response.set_content(event_stream({{text_block("Aside.")}}, conversation.model, "side"),
                         stream_type);
    return std::nullopt;
  }

  const bool paid = provider_->bill(guard_, now, outcome_) != Billing::rejected;
  for (const auto& [name, value] : limit_headers(provider_->headers(now), !paid)) {
    response.set_header(name, value);
  }
  if (!paid) {
    refuse({429, "rate_limit_error", "At the limit."}, conversation, response);
    return std::nullopt;
  }
  if (model_) {
    const Reaction reaction = model_(conversation);
    if (const auto* refusal = std::get_if<Refusal>(&reaction)) {
      refuse(*refusal, conversation, response);
      return std::nullopt;
    }
    note("improvised", conversation);
    return Move{fmt::format("main_{}", outcome_.requests), std::get<Message>(reaction)};
  }
  if (!conversation.from_agent) reports_.read(conversation, outcome_);
  Move move = script_.next_move(conversation);
  note(move.id, conversation);
  return move;
}

void MockApi::refuse(const Refusal& refusal, const Conversation& conversation,
                     httplib::Response& response) {
  note(fmt::format("refused, {}", refusal.status), conversation);
  response.status = refusal.status;
  response.set_content(error_body(refusal), "application/json");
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

std::vector<std::chrono::steady_clock::time_point> MockApi::arrivals() const {
  const std::scoped_lock lock{mutex_};
  return arrivals_;
}

void MockApi::note(std::string_view who, const Conversation& conversation) {
  arrivals_.push_back(std::chrono::steady_clock::now());
  const Instant now = ccguard::posix_host().now();
  const Percent used = provider_->usage(now)[Window::five_hour].value_or(Reading{}).used;
  log_ += fmt::format("{:6.1f} s  {:<12}  5h {:>3}%  {:.120}\n", in_seconds(now - opened_at_), who,
                      used.points(), ccguard::printable(conversation.inputs.back()));
}

bool MockApi::linger(Duration length) {
  std::unique_lock lock{mutex_};
  return !closing_.wait_for(lock, length, [this] { return closed_; });
}

}  // namespace ccsim::client
