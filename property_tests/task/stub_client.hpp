#pragma once

#include "property_tests/task/batch.hpp"

namespace cctask::proof {

/// A script in place of the client. It has $item, $call, and the events cut down to what matters.
/// Its arguments are kept in ~/call-N.
struct WithClient : Pair {
  /// `limits` takes a status, a share, seconds to the reset, and more members.
  static constexpr std::string_view prelude = R"sh(
item=$CCTASK_ITEM; echo "$item" >> ~/calls; call=$(grep -c . ~/calls)
printf '[%s]' "$@" > ~/call-$call
result() { printf '%s\n' '{"type":"result","subtype":"success","session_id":"s",'"$1"'}'; }
answer() { result '"is_error":false,"num_turns":1,"terminal_reason":"completed","result":"'"$1"'"'"$2"; }
error() { result '"is_error":true,'"$1"; }
denied() { answer "$1" ',"permission_denials":[{"tool_name":"Bash","tool_input":{"command":"npm test"}}]'; }
begin() { echo '{"type":"system","subtype":"init","session_id":"s"}'; }
limits() {
  reset=$(($(date +%s) + $3))
  echo '{"type":"rate_limit_event","session_id":"s","rate_limit_info":{"status":"'$1'","resetsAt":'$reset"$4"',' \
    '"unifiedWindows":{"'${window:-five_hour}'":{"utilization":'$2',"resetsAt":'$reset'}}}}'
}
)sh";

  void put_client(std::string_view script) const {
    put_script(home() / "bin/claude", fmt::format("{}{}", prelude, script));
  }
  /// The arguments of a run with that client.
  Words client(std::string_view script, Words options = {}) const {
    put_client(script);
    options.insert(options.begin(), {"run", "--prompt", "{item}"});
    return options;
  }
};

}  // namespace cctask::proof
