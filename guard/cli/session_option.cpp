#include "guard/cli/session_option.hpp"

#include <set>

#include "guard/hook/holds.hpp"
#include "guard/hook/store.hpp"
#include "guard/wire/report_format.hpp"

namespace ccguard {

Result<std::string> chosen_session(const Invocation& call) {
  const auto option = call.options.find("session");
  if (option == call.options.end()) return "";
  std::string typed = identifier_in(trimmed(option->second));
  if (typed.empty()) return failure("--session needs an id; `ccguard status` shows those of holds");

  const auto bytes = read_state_bytes(call.context).value_or("");
  auto known = StateFile{bytes}.session_ids();
  for (const Hold& hold : list_holds(call.context)) known.push_back(hold.session_id);
  std::set<std::string> matches;
  for (const auto& id : known) {
    if (id.starts_with(typed)) matches.insert(id);
  }
  if (matches.empty() || matches.contains(typed)) return typed;
  if (matches.size() == 1) return *matches.begin();
  return failure("{} sessions begin with \"{}\"; give more of the id", matches.size(), typed);
}

}  // namespace ccguard
