#include "property_tests/client/headless.hpp"

namespace ccsim::client {
namespace {

/// Each stream is a pipe, as in a script, that is copied to a file in `folder`.
process::Launch recorded(process::Launch launch, const std::filesystem::path& folder) {
  constexpr const char* script = R"(exec "$@" > >(cat >"$0/out") 2> >(cat >"$0/err"))";
  launch.argv.insert(launch.argv.begin(), {"/bin/bash", "-c", script, folder});
  return launch;
}

}  // namespace

Headless::Headless(process::Launch client)
    : process_{recorded(std::move(client), streams_.path())} {
  has_ended();  // This delivers its input.
}

std::string Headless::out() const {
  return process::file_bytes(streams_.path() / "out");
}

std::string Headless::err() const {
  return process::file_bytes(streams_.path() / "err");
}

bool Headless::has_ended() {
  return process_.ends_within(10ms);
}

std::optional<int> Headless::exit_code(Duration timeout) {
  return process_.finish(timeout).exit_code;
}

std::string prompt_line(std::string_view prompt) {
  return ccguard::to_text(
             {{"type", "user"}, {"message", {{"role", "user"}, {"content", prompt}}}}) +
         '\n';
}

}  // namespace ccsim::client
