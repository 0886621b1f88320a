#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "sim/logs/assumptions.hpp"
#include "sim/logs/record.hpp"

namespace ccsim {

/// A record as its log has it. The records around it may yet mend its time and give it resets.
struct Draft {
  Record record;
  std::size_t line = 0;
  std::string account;
  ccguard::PerWindow<std::optional<ccguard::Percent>> without_reset;
  bool zone_in_doubt = false;  ///< Its time has no zone, and its resets have one.
};

/// One step on the way from drafts to records. It may hold some back, to see what follows them.
class Stage {
 public:
  using Next = std::function<void(Draft&&)>;

  Stage(std::string log_name, Assumptions& assumptions, Next next)
      : log_name_{std::move(log_name)}, assumptions_{assumptions}, next_{std::move(next)} {}

 protected:
  void pass_on(Draft&& draft) const { next_(std::move(draft)); }
  void assume(Assumption assumption, const Draft& draft, std::string_view detail = {}) const {
    assumptions_.note(assumption, [&] { return place_in(log_name_, draft.line, detail); });
  }

 private:
  std::string log_name_;
  Assumptions& assumptions_;
  Next next_;
};

}  // namespace ccsim
