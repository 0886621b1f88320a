#pragma once

#include <functional>
#include <string>

#include "guard/task/system/pipe.hpp"
#include "guard/task/system/place.hpp"

namespace cctask {

/// The log of one attempt: `logs/{task_id}/{item}_{attempt}.log`, under the first free number.
class Log {
 public:
  using Censor = std::function<std::string(std::string_view)>;

  static Result<Log> create(const Place& place, std::string_view task_id, std::string_view item,
                            Censor censor);

  /// After a failure, `error` says why.
  void write(std::string_view text);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& error() const { return error_; }
  [[nodiscard]] bool disk_is_full() const;

 private:
  Log(ccguard::Host& host, Descriptor file, std::string name, Censor censor)
      : host_{&host}, file_{std::move(file)}, name_{std::move(name)}, censor_{std::move(censor)} {}

  ccguard::Host* host_;
  Descriptor file_;
  std::string
      name_;  ///< From the manifest's folder, so that a commit holds no path of this machine.
  Censor censor_;
  std::string error_;
};

}  // namespace cctask
