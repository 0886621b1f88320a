#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// What to start, and in what surroundings.
namespace ccguard::process {

using Clock = std::chrono::steady_clock;
using Variables = std::map<std::string, std::string>;

/// The child gets default signal dispositions, an empty mask, and no descriptor but those named.
struct Launch {
  /// The first is searched in the PATH of `environment` if it has no slash, and is otherwise
  /// relative to `directory`. A script with no #! line runs under /bin/sh.
  std::vector<std::string> argv;
  Variables environment;                  ///< All of it. Nothing is inherited.
  std::filesystem::path directory = "/";  ///< If empty, it is ours.
  std::string input;
  bool input_stays_open = false;
  std::filesystem::path input_file;  ///< If set, stdin is this file instead of a pipe.
  std::vector<int> closed_streams;   ///< Those of 0, 1 and 2 that it starts without.
  /// A kill then reaches its children too, and the terminal's Ctrl-C does not.
  bool own_group = false;
  std::size_t output_limit = std::string::npos;  ///< What a stream has beyond this is dropped.
  bool own_session = false;     ///< No terminal, and none of its signals. A kill reaches its group.
  bool input_is_whole = false;  ///< `input` reaches it whole even if we are killed meanwhile.
  /// If set, it gets all the output, in place of the Outcome. The stream is 1 or 2.
  std::function<void(int stream, std::string_view bytes)> on_output;
  std::vector<int> null_streams;    ///< Those of 0, 1 and 2 that are /dev/null.
  std::vector<int> shared_streams;  ///< Those of 0, 1 and 2 that are our own.
  /// Before a timeout or the end of its scope kills it, its input ends and it has this long to go.
  Clock::duration parting_time{};
  int inherited_descriptor = -1;  ///< It gets this too: under the same number, if that is over 2.
};

Variables inherited_environment();

/// A first word for `argv` that starts this very program again. On Linux it does so even if the
/// program's file has been replaced.
std::string own_program();

}  // namespace ccguard::process
