#include "sim/check/interleaver.hpp"

#include <algorithm>
#include <utility>

namespace ccsim {
namespace {

using ccguard::Call;

std::size_t of_text(const std::string& text) {
  return std::hash<std::string>{}(text);
}

bool is_named(const ccguard::MemoryMachine& machine, const ccguard::MemoryFile& file,
              std::string_view ending) {
  return std::ranges::any_of(machine.files, [&](const auto& entry) {
    return entry.second.get() == &file && entry.first.ends_with(ending);
  });
}

/// If not, the order of this call and another process's makes no difference. No sensor or gate
/// writes the settings, and these worlds have no hold and no lock on the state itself. Only the log
/// changes under its name: a state that does so is a violation by itself.
bool touches_what_is_shared(const ccguard::MemoryMachine& machine, ccguard::MemoryHost& host,
                            Call call, ccguard::Fd fd) {
  if (call == Call::open) {
    // Once the lock is there, it stays.
    const auto path = host.opening();
    if (path.ends_with("/lock")) return !machine.files.contains(std::string{path});
    return !path.ends_with(".json") && !path.ends_with("/off");
  }
  if (call == Call::list_directory) return host.opening().ends_with("/ccguard");
  if (call == Call::read_link || call == Call::lock_holder) return false;
  if (call == Call::close) return host.file_of(fd).locked_by == host.pid();
  if (fd == -1 || call == Call::try_lock) return true;
  return is_named(machine, host.file_of(fd), "/readings.jsonl");
}

std::string_view call_name(Call call) {
  if (call == Call::open) return "open";
  if (call == Call::close) return "close";
  if (call == Call::read) return "read";
  if (call == Call::write) return "write";
  if (call == Call::try_lock) return "lock";
  if (call == Call::list_directory) return "list";
  if (call == Call::remove) return "remove";
  return call == Call::rename ? "rename" : "other";
}

}  // namespace

std::size_t Choices::choose(std::size_t count) {
  if (is_on_new_ground()) path_.push_back({0, count});
  return path_[depth_++].taken;
}

bool Choices::advance() {
  depth_ = 0;
  while (!path_.empty() && ++path_.back().taken == path_.back().count) path_.pop_back();
  return !path_.empty();
}

const Interleaver::Process& Interleaver::add(std::string_view name,
                                             ccguard::Environment environment, std::string input,
                                             const Program& program) {
  // NOLINTNEXTLINE(modernize-make-unique): a host cannot be moved, so it is built in place.
  Process& process = *processes_.emplace_back(new Process{
      name, ccguard::MemoryHost{machine_, std::move(environment), std::move(input)}, program});
  process.host.before_call = [this, &process](Call call, ccguard::Fd fd) {
    return before_call(process, call, fd);
  };
  return process;
}

Interleaver::End Interleaver::run() {
  const End end = take_turns();
  // Let those that are under way unwind, to no effect.
  given_up_ = true;
  for (const auto& process : processes_) {
    if (process->started && !process->exit_code) resume(*process);
  }
  return end;
}

Interleaver::End Interleaver::take_turns() {
  std::vector<Process*> ready;
  for (;;) {
    if (choices_.is_on_new_ground() && !seen_.insert(fingerprint()).second) return End::seen_before;
    bool unfinished = false;
    ready.clear();
    for (const auto& process : processes_) {
      if (process->exit_code) continue;
      unfinished = true;
      // A try at a lock that is held changes nothing, so it is left out.
      if (process->wanted_lock == nullptr || process->wanted_lock->locked_by == 0) {
        ready.push_back(process.get());
      }
    }
    if (ready.empty()) return unfinished ? End::deadlock : End::finished;
    resume(*ready[choices_.choose(ready.size())]);
  }
}

void Interleaver::resume(Process& process) {
  using boost::context::fiber;
  const bool watched = &process == processes_.back().get();
  if (!std::exchange(process.started, true)) {
    if (watched) {
      ended_before_ = which([](const Process& each) { return each.exit_code.has_value(); });
    }
    process.other_side = fiber{[&process](fiber&& scheduler) {
      process.other_side = std::move(scheduler);
      process.exit_code = process.program(process.host);
      return std::move(process.other_side);
    }};
  }
  process.other_side = fiber{std::move(process.other_side)}.resume();
  if (!process.exit_code) return;
  process.host.kill();
  process.history = {};  // What it has left behind is all that matters of it now.
  if (watched) begun_meanwhile_ = which([](const Process& each) { return each.started; });
}

std::optional<std::errc> Interleaver::before_call(Process& process, Call call, ccguard::Fd fd) {
  if (fd == ccguard::standard_output || fd == ccguard::standard_error) return std::nullopt;
  process.history.add(static_cast<int>(call));
  const bool is_shared = touches_what_is_shared(machine_, process.host, call, fd);
  if (is_shared) {
    if (call == Call::try_lock) process.wanted_lock = &process.host.file_of(fd);
    process.other_side = boost::context::fiber{std::move(process.other_side)}.resume();
    process.wanted_lock = nullptr;
  }
  if (given_up_) {
    process.host.kill();
    return std::nullopt;
  }
  note_what_it_learns(process, call, fd);
  wrote_in_place_ |=
      call == Call::write && is_named(machine_, process.host.file_of(fd), "/state.jsonl");
  made_.push_back({&process, call_name(call)});

  const auto own_lock = std::ranges::find_if(machine_.files, [&](const auto& entry) {
    return entry.second->locked_by == process.host.pid();
  });
  const bool may_be_overtaken = locks_fail && is_shared && own_lock != machine_.files.end();
  const std::size_t fault = fault_spent_ ? 0 : choices_.choose(may_be_overtaken ? 4 : 3);
  if (fault == 0) return std::nullopt;
  if (fault == 3) {
    // As if it had been suspended, and another writer had tired of waiting. It must still succeed.
    own_lock->second->locked_by = 0;
    fault_spent_ = true;
    made_.push_back({&process, "IS OVERTAKEN"});
    return std::nullopt;
  }
  process.faulted = fault_spent_ = true;
  process.history.add(fault);
  made_.push_back({&process, fault == 1 ? "FAILS" : "IS KILLED"});
  if (fault == 2) process.host.kill();
  return call == Call::write ? std::errc::no_space_on_device : std::errc::io_error;
}

void Interleaver::note_what_it_learns(Process& process, Call call, ccguard::Fd fd) const {
  if (call == Call::read || call == Call::info) {
    process.history.add(of_text(process.host.file_of(fd).bytes));
  } else if (call == Call::open && touches_what_is_shared(machine_, process.host, call, fd)) {
    // What is in it counts at the read, which follows with no other process in between.
    process.history.add(machine_.files.contains(std::string{process.host.opening()}));
    process.history.add(machine_.folders.size());
  } else if (call == Call::rename || (call == Call::list_directory &&
                                      touches_what_is_shared(machine_, process.host, call, fd))) {
    // Which drafts are there, its own among them.
    for (const auto& [path, file] : machine_.files) {
      if (path.find("state.jsonl") != std::string::npos) process.history.add(of_text(path));
    }
  }
}

unsigned Interleaver::which(bool (*test)(const Process&)) const {
  unsigned bits = 0;
  for (std::size_t i = 0; i < processes_.size(); ++i) bits |= test(*processes_[i]) ? 1U << i : 0U;
  return bits;
}

std::uint64_t Interleaver::fingerprint() const {
  Hash hash;
  hash.add(machine_.folders.size());
  for (const auto& [path, file] : machine_.files) {
    hash.add(of_text(path));
    hash.add(of_text(file->bytes));
    hash.add(file->locked_by);
  }
  for (const auto& process : processes_) {
    hash.add(process->history.value());
    hash.add(process->exit_code.value_or(-1));
    hash.add(process->faulted);
  }
  hash.add(fault_spent_);
  hash.add(wrote_in_place_);
  hash.add(ended_before_);
  hash.add(begun_meanwhile_);
  hash.add(of_text(processes_.back()->host.out + processes_.back()->host.err));
  return hash.value();
}

std::string Interleaver::schedule() const {
  std::string text;
  const Process* previous = nullptr;
  for (const auto& [process, what] : made_) {
    if (process != previous) text += fmt::format("{}{}:", text.empty() ? "" : "; ", process->name);
    text += fmt::format(" {}", what);
    previous = process;
  }
  return text;
}

}  // namespace ccsim
