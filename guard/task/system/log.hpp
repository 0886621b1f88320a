#pragma once

#include "guard/host/descriptor.hpp"
#include "guard/task/system/place.hpp"

namespace cctask {

/// The log of one attempt: `logs/{task_id}/{item}_{attempt}.log`, under the first free number. Of a
/// flood it keeps the beginning and the end.
class Log {
 public:
  static Result<Log> create(const Place& place, std::string_view task_id, std::string_view item);

  /// After a failure, `error` says why.
  void write(std::string_view text);
  /// Writes what was held back as the end so far.
  void flush();

  /// From the manifest's folder, so that a commit holds no path of this machine.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  Log(ccguard::Host& host, ccguard::Descriptor file, std::string name)
      : host_{&host}, file_{std::move(file)}, name_{std::move(name)} {}
  void append(std::string_view text);

  ccguard::Host* host_;
  ccguard::Descriptor file_;
  std::string name_;
  std::string error_;
  std::size_t written_ = 0;
  std::size_t held_back_ = 0;
  std::string tail_;
};

/// Adds to `tail`, which then has at least the last `size` bytes and at most about twice that.
void keep_tail(std::string& tail, std::string_view more, std::size_t size);

}  // namespace cctask
