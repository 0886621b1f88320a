#pragma once

#include "guard/task/core/step.hpp"

namespace cctask {

/// What to run for each item.
struct Recipe {
  std::optional<std::string> prompt;
  std::vector<std::string> words;  ///< The client's flags, or with no prompt the command.
  std::string setup;
  std::string check;
  std::string verify;
  std::string finalize;
  std::string message;
  std::string push_to;
  bool in_place = false;

  /// Names the option that cannot work, or cannot for one of these items.
  [[nodiscard]] Result<> validate(const std::vector<std::string>& items) const;

  /// The program and arguments of `setup`, `check`, `work`, `verify` or `finalize`.
  [[nodiscard]] std::vector<std::string> command_for(const Order& order) const;

  /// The words of all its commands that look like the names of scripts or of settings.
  [[nodiscard]] std::vector<std::string> named_files(
      const std::function<bool(const std::string&)>& is_program) const;
};

}  // namespace cctask
