#pragma once

#include "guard/cli/subcommands.hpp"
#include "guard/host/host.hpp"
#include "sim/check/simulation.hpp"

namespace ccsim {

using ccguard::exit_finding;
using ccguard::exit_good;
using ccguard::exit_wrong_use;
using ccguard::Result;
using Command = ccguard::Subcommand;

Command add_check(CLI::App& app);
Command add_merge(CLI::App& app);
Command add_explain(CLI::App& app);
Command add_run(CLI::App& app);
Command add_replay(CLI::App& app);
Command add_record(CLI::App& app);
Command add_whatif(CLI::App& app);
Command add_usage(CLI::App& app);
Command add_probe(CLI::App& app);

/// Prints "ccsim: PROBLEM" on stderr.
void warn_of(const std::string& problem);

/// Says why on stderr, and gives the exit code.
int wrong_use(const std::string& why);

/// Gives `exit_code`, or an error if stdout does not take it all.
ccguard::Result<int> print_result(std::string_view text, int exit_code);

/// Writes a file that the user asked for. It may be a device, such as /dev/stdout. It refuses to
/// replace anything but an earlier page, JUnit report, recording or baseline by another.
ccguard::Result<> write_output(const std::string& path, std::string_view text);

/// The user's own settings, with a warning for each bad one. With no home, the defaults.
ccguard::Settings own_settings(ccguard::Host& host);

/// Adds --level and --design.
void add_subject_options(CLI::App& command, Subject& subject);

/// For a count or a seed. CLI11 alone reads "-1" as a huge number.
CLI::Validator whole_number();

}  // namespace ccsim
