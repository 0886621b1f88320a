#pragma once

#include <boost/context/fiber.hpp>
#include <functional>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "guard/host/memory_host.hpp"
#include "sim/engine/trace.hpp"

namespace ccsim {

/// Walks a tree of choices depth first, one path for each run of the code that asks.
class Choices {
 public:
  /// One of `count`.
  std::size_t choose(std::size_t count);
  /// False while the run retraces an earlier one.
  [[nodiscard]] bool is_on_new_ground() const { return depth_ >= path_.size(); }
  /// Moves on to the next path. False after the last.
  bool advance();

 private:
  struct Fork {
    std::size_t taken;
    std::size_t count;
  };
  std::vector<Fork> path_;
  std::size_t depth_ = 0;
};

using Program = std::function<int(ccguard::Host&)>;

/// Runs processes on one machine, one system call at a time. Before each call, `Choices` says whose
/// turn it is and whether the run's one fault strikes.
class Interleaver {
 public:
  struct Process {
    std::string_view name;
    ccguard::MemoryHost host;
    const Program& program;
    std::optional<int> exit_code;
    bool faulted = false;
    bool started = false;
    const ccguard::MemoryFile* wanted_lock = nullptr;
    Hash history;  ///< Of all that its calls have told it, and so of its own state.
    boost::context::fiber other_side;
  };

  enum class End : std::uint8_t { finished, seen_before, deadlock };

  /// `seen` holds the states from which every way on has been tried, or is being tried.
  Interleaver(ccguard::MemoryMachine& machine, Choices& choices,
              std::unordered_set<std::uint64_t>& seen)
      : machine_{machine}, choices_{choices}, seen_{seen} {}

  /// The last one that is added is the watched one, whose output and timing will be judged.
  const Process& add(std::string_view name, ccguard::Environment environment, std::string input,
                     const Program& program);
  End run();

  /// Whether the one fault may also be that a process loses its lock, and is not told.
  bool locks_fail = false;

  /// A bit for each process that had ended when the watched one began, or begun when it ended.
  [[nodiscard]] unsigned ended_before() const { return ended_before_; }
  [[nodiscard]] unsigned begun_meanwhile() const { return begun_meanwhile_; }

  [[nodiscard]] bool wrote_state_in_place() const { return wrote_in_place_; }

  /// The calls in the order that they were made.
  [[nodiscard]] std::string schedule() const;

 private:
  struct Made {
    const Process* process;
    std::string_view what;
  };

  End take_turns();
  void resume(Process& process);
  std::optional<std::errc> before_call(Process& process, ccguard::Call call, ccguard::Fd fd);
  void note_what_it_learns(Process& process, ccguard::Call call, ccguard::Fd fd) const;
  [[nodiscard]] unsigned which(bool (*test)(const Process&)) const;
  [[nodiscard]] std::uint64_t fingerprint() const;

  ccguard::MemoryMachine& machine_;
  Choices& choices_;
  std::unordered_set<std::uint64_t>& seen_;
  std::vector<std::unique_ptr<Process>> processes_;
  std::vector<Made> made_;
  unsigned ended_before_ = 0;
  unsigned begun_meanwhile_ = 0;
  bool fault_spent_ = false;
  bool wrote_in_place_ = false;
  bool given_up_ = false;
};

}  // namespace ccsim
