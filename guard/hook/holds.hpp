#pragma once

#include <functional>
#include <vector>

#include "guard/hook/context.hpp"
#include "guard/host/files.hpp"
#include "guard/wire/hold_format.hpp"

// The list of holds. Each is a file that its process keeps locked, so the kernel tells the living
// from the dead, in any PID namespace, and no hold waits for another.
namespace ccguard {

/// Lists a hold for as long as this lives.
class ListedHold {
 public:
  ListedHold(const Context& context, const Hold& hold);
  ListedHold(const ListedHold&) = delete;
  ListedHold& operator=(const ListedHold&) = delete;
  ~ListedHold();

  /// False if its file could not be made, or is empty for lack of room.
  [[nodiscard]] bool is_whole() const { return has_name_ && is_written_; }
  /// Whether `release_holds` has ended it.
  [[nodiscard]] bool is_released() const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  Host& host_;
  std::string path_;
  Syscall<File> file_;
  bool is_written_ = false;
  bool has_name_ = false;
};

/// The oldest first. It removes the files of the dead: Esc kills a held hook with no chance to tidy
/// up. A process that has a ListedHold must name it as `own_path`: a look would end its lock.
std::vector<Hold> list_holds(const Context& context, std::string_view own_path = {});

/// Lets the chosen holds go, whatever the readings say, and any whose file is empty. Returns how
/// many.
std::size_t release_holds(const Context& context, const std::function<bool(const Hold&)>& chosen);

}  // namespace ccguard
