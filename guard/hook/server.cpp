#include "guard/hook/server.hpp"

#include <algorithm>

#include "guard/hook/client.hpp"
#include "guard/hook/gate.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/wire/event_format.hpp"
#include "guard/wire/json_framer.hpp"
#include "guard/wire/report_format.hpp"

namespace ccguard {
namespace {

/// A line is an event or a report, and is read once for both.
constexpr auto line_keys = [] {
  std::array<std::string_view, event_keys.size() + report_keys.size()> keys;
  std::ranges::copy(report_keys, std::ranges::copy(event_keys, keys.begin()).out);
  return keys;
}();

bool winds_down(Host& host) {
  const auto context = Context::load(host);
  return context && context->settings.wind_down.value;
}

void take_line(Host& host, std::string_view line) {
  const auto payload = JsonDocument::read_selected(line, line_keys).value_or(JsonDocument{});
  if (Event event = event_from(payload.root()); event.asker == Asker::mod) {
    const bool is_prompt = event.is_prompt();
    Gate gate{host, with_environment(std::move(event), host), {.never_waits = true}};
    gate.step();
    if (gate.has_replied()) return;
    if (is_prompt && winds_down(host)) {
      (void)write_all(host, standard_output, winds_down_reply);
      return;
    }
  } else if (const Report report = report_from(payload.root()); report.requested_at) {
    if (const auto context = Context::load(host)) (void)store_report(*context, report);
    return;
  }
  (void)write_all(host, standard_output, mod_reply(Action::pass));
}

}  // namespace

int run_server(Host& host) {
  std::string pending;
  while (pending.size() <= max_json_bytes) {
    const auto more = read_on(host, standard_input, max_json_bytes, '\n').value_or("");
    if (more.empty()) break;
    pending += more;
    for (auto end = pending.find('\n'); end != std::string::npos; end = pending.find('\n')) {
      take_line(host, std::string_view{pending}.substr(0, end));
      pending.erase(0, end + 1);
    }
  }
  return 0;
}

}  // namespace ccguard
