#include "guard/hook/server.hpp"

#include "guard/hook/client.hpp"
#include "guard/hook/gate.hpp"
#include "guard/hook/sensor.hpp"
#include "guard/wire/event_format.hpp"
#include "guard/wire/json_framer.hpp"
#include "guard/wire/report_format.hpp"

namespace ccguard {
namespace {

void take_line(Host& host, std::string_view line) {
  const auto event = parse_event(line);
  if (event && event->asker == Asker::mod) {
    Gate gate{host, with_environment(*event, host), {.never_waits = true}};
    gate.step();
    if (gate.has_replied()) return;
  } else if (const auto report = parse_report(line); report && report->requested_at) {
    if (const auto context = Context::load(host)) (void)store_report(*context, *report);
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
